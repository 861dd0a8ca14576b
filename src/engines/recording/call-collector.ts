import { stored } from "../../base/secrets/boundary.js";
import { MASK, type Redactor } from "../../base/secrets/redact.js";
import { DEFAULT_LIMITS } from "../../base/util/limits.js";
import { messagesIn } from "../../wire/protocol/messages.js";
import { isHttpTarget, type Target } from "../../wire/target/target.js";
import { type HeaderList, readFrame, type TraceEvent } from "../../wire/trace/events.js";
import { MaskedPaths } from "../../wire/trace/masked-paths.js";
import type { RecordedCall } from "./calls.js";
import { Pairing } from "./pairing.js";
import { SecretLearner } from "./secrets.js";

export const MOST_MIB = 256;

/** Gathers the calls in traffic, from a trace or as it happens. With a `masker`, they hold no secret. */
export class CallCollector {
  /** In the order in which they were sent. */
  readonly calls = new Set<RecordedCall>();
  readonly masks: MaskedPaths;
  cutFrames = 0;
  #size = 0;
  readonly #connections = new Map<number, { target: Target; pairing: Pairing }>();
  readonly #secrets: SecretLearner | undefined;

  constructor(
    private readonly masker: Redactor | undefined,
    private readonly nesting: number = DEFAULT_LIMITS.nesting,
  ) {
    this.#secrets = masker && new SecretLearner(masker);
    this.masks = new MaskedPaths(nesting);
  }

  /** Then it takes no more messages. */
  get isFull(): boolean {
    return this.#size > MOST_MIB * 2 ** 20;
  }

  see(event: TraceEvent): void {
    if (event.kind === "open")
      this.#connections.set(event.connection, { target: event.target, pairing: new Pairing(event.target, this.calls) });
    const { target, pairing } = this.#connections.get(event.connection) ?? {};
    if (!target || !pairing) return;
    if (event.kind === "http-request") noteCredentials(target, event.headers);
    pairing.http(event);
    if (event.kind !== "frame" || pairing.isRepeat(event)) return;
    if (event.cut) this.cutFrames++;
    this.#size += event.text.length;
    if (this.isFull) return;
    const value = readFrame(event, this.nesting);
    if (value instanceof Error) return;
    this.masks.see(event);
    this.#secrets?.learn(event, value);
    for (const message of messagesIn(this.masker ? stored(value, this.masker) : value)) {
      if (event.from === "client") pairing.fromClient(message, event);
      else pairing.fromServer(message, event);
    }
  }
}

/** The host's credentials are part of how the server is reached, though the recorder was not configured with them. */
function noteCredentials(target: Target, headers: HeaderList): void {
  if (!isHttpTarget(target) || target.oauth) return;
  for (const [name, value] of headers) {
    const isSecret = value.includes(MASK) || /^authorization$/i.test(name);
    const isKnown = Object.keys(target.headers ?? {}).some((other) => other.toLowerCase() === name.toLowerCase());
    if (isSecret && !isKnown && !/^(?:mcp-|last-event-id$)/i.test(name))
      target.headers = { ...target.headers, [name]: MASK };
  }
}

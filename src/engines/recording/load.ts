import { Problem } from "../../base/report/problem.js";
import { stored } from "../../base/secrets/boundary.js";
import { MASK, type Redactor } from "../../base/secrets/redact.js";
import { plural } from "../../base/text/escape.js";
import { DEFAULT_LIMITS, type Limits } from "../../base/util/limits.js";
import { messagesIn } from "../../wire/protocol/messages.js";
import { isHttpTarget, type Target } from "../../wire/target/target.js";
import { type HeaderList, readFrame } from "../../wire/trace/events.js";
import { MaskedPaths } from "../../wire/trace/masked-paths.js";
import { TraceReader } from "../../wire/trace/read-trace.js";
import type { RecordedCall } from "./calls.js";
import { Pairing } from "./pairing.js";
import { SecretLearner } from "./secrets.js";

const MOST_MIB = 256;

export interface LoadOptions {
  limits?: Partial<Limits>;
  signal?: AbortSignal;
  /** Masks the messages again, for a trace that was made with `--show-secrets`. */
  masker?: Redactor;
}

export interface Recorded {
  /** In the order in which they were sent. */
  calls: RecordedCall[];
  /** What the trace lacks. */
  notes: string[];
  /** Where it holds masks. Empty if nowhere. */
  masks: string;
}

/** The calls of a trace, all in memory. Throws if it has none that was answered. */
export async function loadCalls(file: string, { limits, signal, masker }: LoadOptions = {}): Promise<Recorded> {
  const calls = new Set<RecordedCall>();
  const connections = new Map<number, { target: Target; pairing: Pairing }>();
  const reader = new TraceReader(file, { limits, signal });
  const secrets = masker && new SecretLearner(masker);
  const masks = new MaskedPaths(limits?.nesting);
  let [size, cutFrames] = [0, 0];
  for await (const events of reader) {
    for (const event of events) {
      if (event.kind === "open") {
        connections.set(event.connection, { target: event.target, pairing: new Pairing(event.target, calls) });
      }
      const { target, pairing } = connections.get(event.connection) ?? {};
      if (!target || !pairing) continue;
      if (event.kind === "http-request") noteCredentials(target, event.headers);
      pairing.http(event);
      if (event.kind !== "frame" || pairing.isRepeat(event)) continue;
      if (event.cut) cutFrames++;
      size += event.text.length;
      if (size > MOST_MIB * 2 ** 20) throw tooLarge(file, event.line);
      const value = readFrame(event, limits?.nesting ?? DEFAULT_LIMITS.nesting);
      if (value instanceof Error) continue;
      masks.see(event);
      secrets?.learn(event, value);
      for (const message of messagesIn(masker ? stored(value, masker) : value)) {
        if (event.from === "client") pairing.fromClient(message, event);
        else pairing.fromServer(message, event);
      }
    }
  }
  if (signal?.aborted) throw new Problem({ code: "cancelled", message: "Interrupted." });
  if (![...calls].some(({ outcome }) => outcome)) {
    const help = "To see what it does hold, use mcp-workbench conformance --from.";
    throw new Problem({ code: "file", message: `${file} holds no request that was answered.`, help });
  }
  const notes = [
    reader.cutLine && `${file} ends in the middle of line ${reader.cutLine}, which was left out.`,
    cutFrames && `${file} has only the start of ${plural(cutFrames, "frame")}. Those were left out.`,
  ];
  return { calls: [...calls], notes: notes.filter((note) => typeof note === "string"), masks: masks.text };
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

function tooLarge(file: string, line = 0): Problem {
  return new Problem({
    code: "file",
    message: `${file} has more than ${MOST_MIB} MiB of messages, and they would all have to be held in memory.`,
    help: `Any start of a trace is a trace: head -n ${line - 1} makes one that fits.`,
  });
}

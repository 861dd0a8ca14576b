import type { JSONRPCMessage, Transport } from "@modelcontextprotocol/client";
import type { z } from "zod";
import { type Json, textAt, valueAt } from "../../../src/base/json/value.js";
import type { ViewEntry } from "../../../src/engines/apps/view/log.js";
import { type ResourceReady, SANDBOX, type Wait } from "./sandbox/messages.js";
import { faultOf, NOT_JSON_RPC, OBSERVATION, WAITED } from "./validate.js";

type Waited = z.infer<typeof WAITED>;

/** The bridge's transport. The SDK's own drops what it cannot parse and posts to any origin; this one logs it all. */
export class SandboxLink implements Transport {
  onmessage?: (message: JSONRPCMessage) => void;
  onclose?: () => void;
  readonly #closing = new AbortController();
  readonly #waits = new Map<number, (waited?: Waited) => void>();
  readonly #loaded: Promise<void>;
  #onLoaded = (): void => {};
  #lastId = 0;

  constructor(
    private readonly frame: HTMLIFrameElement,
    private readonly origin: string,
    private readonly resource: ResourceReady,
    private readonly record: (event: ViewEntry) => void,
  ) {
    this.#loaded = new Promise((resolve) => {
      this.#onLoaded = resolve;
    });
  }

  async start(): Promise<void> {
    const receive = ({ source, origin, data }: MessageEvent): void => {
      if (source === this.frame.contentWindow && origin === this.origin) this.#receive(asJson(data));
    };
    addEventListener("message", receive, { signal: this.#closing.signal });
  }

  async send(message: JSONRPCMessage): Promise<void> {
    this.record({ kind: "message", from: "host", message: asJson(message) });
    this.#post(message);
  }

  /** Undefined once the link is closed. */
  async wait(wait: Omit<Wait, "id">): Promise<Waited | undefined> {
    await this.#loaded;
    if (this.#closing.signal.aborted) return undefined;
    const id = ++this.#lastId;
    this.#post({ jsonrpc: "2.0", method: SANDBOX.wait, params: { id, ...wait } });
    return new Promise<Waited | undefined>((resolve) => this.#waits.set(id, resolve)).finally(() =>
      this.#waits.delete(id),
    );
  }

  async close(): Promise<void> {
    this.#closing.abort();
    this.#onLoaded();
    for (const resolve of this.#waits.values()) resolve();
    this.onclose?.();
  }

  #post(message: unknown): void {
    this.frame.contentWindow?.postMessage(message, this.origin);
  }

  #receive(message: Json): void {
    const [method, params] = [textAt(message, "method"), valueAt(message, "params")];
    if (method === SANDBOX.proxyReady) {
      this.#post({ jsonrpc: "2.0", method: SANDBOX.resourceReady, params: this.resource });
      this.#onLoaded();
    } else if (method === SANDBOX.observed) {
      const { data } = OBSERVATION.safeParse(params);
      if (data) this.record(data);
    } else if (method === SANDBOX.waited) {
      const { data } = WAITED.safeParse(params);
      if (data) this.#waits.get(data.id)?.(data);
    } else {
      const fault = faultOf(message);
      this.record({ kind: "message", from: "view", message, fault });
      if (fault !== NOT_JSON_RPC) this.onmessage?.(message as JSONRPCMessage);
    }
  }
}

/** postMessage carries more than JSON does. */
function asJson(value: unknown): Json {
  try {
    return JSON.parse(JSON.stringify(value));
  } catch {
    return String(value);
  }
}

import type { IncomingMessage } from "node:http";
import type { Transform } from "node:stream";
import { createBrotliDecompress, createUnzip } from "node:zlib";
import type { TrafficLog } from "../../../wire/trace/traffic-log.js";
import { isEventStream, logEvent } from "../../../wire/transport/http-body.js";
import { type SseEvent, SseParser } from "../../../wire/transport/sse-parser.js";
import { cutFrame } from "../../../wire/transport/transport.js";
import { WholeBody } from "../whole-body.js";

const DECODERS = new Map<string, () => Transform>([
  ["gzip", createUnzip],
  ["deflate", createUnzip],
  ["br", createBrotliDecompress],
]);

/** Logs the body of a proxied response. No error here can affect the response. */
export class ResponseTap {
  readonly #body: WholeBody | SseParser;
  readonly #decoder: Transform | undefined;
  /** Set when the rest cannot be read: an event is too long, or the encoding is unknown or damaged. */
  #isLost = false;
  #decoding = Promise.resolve();

  constructor(
    message: IncomingMessage,
    private readonly exchange: number,
    private readonly log: TrafficLog,
    onEvent: (event: SseEvent) => void,
  ) {
    const { frameBytes } = log.limits;
    this.#body = isEventStream({ message })
      ? new SseParser(frameBytes, (event) => {
          logEvent(event, exchange, log);
          onEvent(event);
        })
      : new WholeBody(frameBytes);
    const encoding = message.headers["content-encoding"]?.toLowerCase() ?? "identity";
    this.#decoder = DECODERS.get(encoding)?.();
    this.#decoder?.on("data", (chunk: Buffer) => this.#read(chunk)).on("error", () => this.#lose());
    if (!this.#decoder && encoding !== "identity") this.#lose();
  }

  /** `next` runs once the chunk is in the log, so that the client's reaction to it cannot get there first. */
  push(chunk: Buffer, next: () => void): void {
    const decoder = this.#decoder;
    if (decoder) this.#decoding = this.#decoding.then(() => this.#decode(chunk, decoder)).then(next);
    else {
      this.#read(chunk);
      next();
    }
  }

  async end(error: string | undefined): Promise<void> {
    const { exchange, log } = this;
    const body = this.#body;
    if (this.#decoder) await this.#decoding;
    this.#decoder?.destroy();
    if (!this.#isLost) {
      if (body instanceof WholeBody) body.logAs("server", error === undefined, exchange, log);
      else if (body.unfinished) log.add({ kind: "sse", exchange, text: body.unfinished });
    }
    log.add({ kind: "http-end", exchange, error });
  }

  #decode(chunk: Buffer, decoder: Transform): Promise<void> | undefined {
    if (this.#isLost) return undefined;
    return new Promise((resolve) => {
      const done = (): void => resolve(void decoder.off("close", done));
      decoder.once("close", done).write(chunk, done);
    });
  }

  #read(chunk: Buffer): void {
    try {
      if (!this.#isLost) this.#body.push(chunk);
    } catch {
      this.#lose();
    }
  }

  #lose(): void {
    if (!this.#isLost) this.log.add(cutFrame("server", Buffer.alloc(0), this.log, this.exchange));
    this.#isLost = true;
  }
}

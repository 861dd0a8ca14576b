import type { IncomingMessage } from "node:http";
import type { TrafficLog } from "../../../wire/trace/traffic-log.js";
import { BodyMismatch, lengthMismatch, packedMismatch } from "../../../wire/transport/body-mismatch.js";
import { Unpacker } from "../../../wire/transport/content-coding.js";
import { isEventStream, isSuccess, logEvent } from "../../../wire/transport/http-body.js";
import { type SseEvent, SseParser } from "../../../wire/transport/sse-parser.js";
import { cutFrame, toFrame } from "../../../wire/transport/transport.js";
import { WholeBody } from "../whole-body.js";

/** Logs the body of a proxied response. No error here can affect the response. */
export class ResponseTap {
  readonly #body: WholeBody | SseParser;
  readonly #unpacker: Unpacker | undefined;
  #hasBegun = false;
  /** Set when the rest cannot be read: an event is too long, or the body is not what its headers say. */
  #loss: unknown;

  constructor(
    private readonly message: IncomingMessage,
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
    this.#unpacker = Unpacker.for(message.headers, (chunk) => this.#read(chunk));
  }

  /** `next` runs once the chunk is in the log, so that the client's reaction to it cannot get there first. */
  push(chunk: Buffer, next: () => void): void {
    if (this.#unpacker) return void this.#unpacker.push(chunk).catch(this.#lose).then(next);
    try {
      if (!this.#loss) this.#read(chunk);
    } catch (error) {
      this.#lose(error);
    }
    next();
  }

  async end(error: string | undefined): Promise<void> {
    const { exchange, log, message } = this;
    const body = this.#body;
    if (this.#unpacker) await this.#unpacker.end().catch(this.#lose);
    if (body instanceof WholeBody && !this.#loss) {
      const isWhole = error === undefined && !body.isTooLong;
      if (isWhole) this.#loss = lengthMismatch(toFrame("server", body.bytes), message.headers, log.limits.nesting);
      body.logAs("server", isWhole && !this.#loss, exchange, log);
    } else if (body instanceof SseParser && !this.#loss && body.unfinished) {
      log.add({ kind: "sse", exchange, text: body.unfinished });
    }
    const mismatch = this.#loss instanceof BodyMismatch && isSuccess(message.statusCode) && this.#loss.message;
    log.add({ kind: "http-end", exchange, error: error ?? (mismatch || undefined) });
  }

  #read(chunk: Buffer): void {
    const mismatch = !this.#hasBegun && packedMismatch(chunk, this.message.headers);
    if (mismatch) throw mismatch;
    this.#hasBegun = true;
    this.#body.push(chunk);
  }

  readonly #lose = (error: unknown): void => {
    if (!this.#loss) this.log.add(cutFrame("server", Buffer.alloc(0), this.log, this.exchange));
    this.#loss ??= error;
  };
}

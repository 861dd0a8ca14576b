import type { IncomingHttpHeaders } from "node:http";
import type { Transform } from "node:stream";
import { finished } from "node:stream/promises";
import { createBrotliDecompress, createInflateRaw, createUnzip } from "node:zlib";
import { BodyMismatch } from "./body-mismatch.js";

export const ACCEPTED_CODINGS = "gzip, deflate, br";
const MOST_CODINGS = 3;

export function canUnpack(coding: string): boolean {
  return /^(?:(?:x-)?gzip|deflate|br)$/i.test(coding);
}

/** Undoes Content-Encoding chunk by chunk, so that the reader's size limit holds for the unpacked bytes. */
export class Unpacker {
  #stages: Transform[] = [];
  #ending: Promise<unknown> = Promise.resolve();
  #writing: Promise<void> = Promise.resolve();
  #failure: unknown;
  #hasOutput = false;

  /** Nothing for a plain body. Like the official clients, we read one with an unknown coding as it is. */
  static for(headers: IncomingHttpHeaders, onData: (chunk: Buffer) => void): Unpacker | undefined {
    const named = headers["content-encoding"]?.toLowerCase().split(",") ?? [];
    const codings = named.map((coding) => coding.trim()).filter((coding) => coding !== "identity");
    const isPacked = codings.length > 0 && codings.length <= MOST_CODINGS && codings.every(canUnpack);
    return isPacked ? new Unpacker(codings, onData) : undefined;
  }

  private constructor(
    private readonly codings: string[],
    private readonly onData: (chunk: Buffer) => void,
  ) {}

  /** Resolves once the chunk's content has been passed on. Rejects with a BodyMismatch, or what `onData` threw. */
  push(chunk: Buffer): Promise<void> {
    const first = this.#stages[0] ?? this.#begin(chunk);
    this.#writing = this.#writing.then(async () => {
      await new Promise<void>((resolve) => {
        const done = (): void => resolve(void first.off("close", done));
        first.once("close", done).write(chunk, (error) => (error && !first.closed) || done());
      });
      if (this.#failure) throw this.#failure;
    });
    return this.#writing;
  }

  async end(): Promise<void> {
    await this.#writing;
    this.#stages[0]?.end();
    await this.#ending;
    // A stream that is cut lacks its trailer, and what came before that still counts.
    if (this.#failure && !(this.#hasOutput && this.#failure instanceof BodyMismatch)) throw this.#failure;
  }

  #begin([firstByte = 0]: Buffer): Transform {
    this.#stages = this.codings.toReversed().map((coding, index) => {
      if (coding === "br") return createBrotliDecompress();
      // Some servers leave out the zlib header, and clients accept that.
      return coding === "deflate" && index === 0 && (firstByte & 0x0f) !== 8 ? createInflateRaw() : createUnzip();
    });
    const fault = `Content-Encoding says ${this.codings.join(", ")}, but it does not unpack as that`;
    for (const stage of this.#stages) stage.on("error", () => this.#fail(new BodyMismatch(fault)));
    const last = this.#stages.reduce((from, to) => from.pipe(to));
    this.#ending = finished(last).catch(() => {});
    last.on("data", (content: Buffer) => {
      this.#hasOutput = true;
      try {
        if (!this.#failure) this.onData(content);
      } catch (error) {
        this.#fail(error);
      }
    });
    return this.#stages[0] ?? last;
  }

  #fail(error: unknown): void {
    this.#failure ??= error;
    for (const stage of this.#stages) stage.destroy();
  }
}

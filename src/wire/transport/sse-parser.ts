import { LineSplitter } from "../trace/line-splitter.js";
import { frameTooLarge } from "./transport.js";

export interface SseEvent {
  /** Absent for the default, `message`. */
  name?: string;
  id?: string;
  retryMs?: number;
  data: Buffer;
  /** The lines other than `data`, as they came. */
  otherLines: string[];
}

const NEWLINE = Buffer.from("\n");

/**
 * Server-sent events from bytes. It is our own because a tester must see what libraries drop: an event with only an
 * id, an event that the stream's end cut off, and data that is not UTF-8.
 */
export class SseParser {
  readonly #lines: LineSplitter;
  #event: Omit<SseEvent, "data"> = { otherLines: [] };
  #data: Buffer[] = [];
  #size = 0;
  #isFirstLine = true;
  #endedInCr = false;

  constructor(
    readonly maxBytes: number,
    readonly onEvent: (event: SseEvent) => void,
  ) {
    this.#lines = new LineSplitter(maxBytes, (line) => this.#onLine(line));
  }

  /** The data of an event whose closing blank line has not come. */
  get unfinished(): string {
    return Buffer.concat([...this.#data, this.#lines.unfinished]).toString();
  }

  /** Throws a Problem if an event outgrows `maxBytes`. */
  push(chunk: Buffer): void {
    const rest = this.#endedInCr && chunk[0] === 0x0a ? chunk.subarray(1) : chunk;
    this.#endedInCr = chunk.at(-1) === 0x0d;
    // Latin-1 maps bytes to characters one to one, so this changes nothing but the line ends.
    const hasCr = rest.includes(0x0d);
    this.#lines.push(hasCr ? Buffer.from(rest.toString("latin1").replace(/\r\n?/g, "\n"), "latin1") : rest);
  }

  #onLine(bytes: Buffer): void {
    const line = this.#isFirstLine && bytes.toString("hex", 0, 3) === "efbbbf" ? bytes.subarray(3) : bytes;
    this.#isFirstLine = false;
    if (line.length === 0) return void this.#dispatch();
    // Keep-alive comments need no blank line after them, and must not add up.
    if (line[0] === 0x3a && this.#size === 0 && line.length <= this.maxBytes) {
      return void this.onEvent({ data: Buffer.alloc(0), otherLines: [line.toString()] });
    }
    this.#size += line.length;
    if (this.#size > this.maxBytes) throw frameTooLarge("an event", this.maxBytes);
    const colon = line.includes(0x3a) ? line.indexOf(0x3a) : line.length;
    const field = line.toString("utf8", 0, colon);
    const value = line.subarray(colon + (line[colon + 1] === 0x20 ? 2 : 1));
    if (field === "data") return void this.#data.push(...(this.#data.length > 0 ? [NEWLINE, value] : [value]));
    const text = value.toString();
    this.#event.otherLines.push(line.toString());
    if (field === "event") this.#event.name = text === "message" || text === "" ? undefined : text;
    else if (field === "id" && !text.includes("\0")) this.#event.id = text;
    else if (field === "retry" && /^\d+$/.test(text)) this.#event.retryMs = Number(text);
  }

  #dispatch(): void {
    if (this.#size === 0) return;
    const event = { ...this.#event, data: Buffer.concat(this.#data) };
    this.#event = { otherLines: [] };
    this.#data = [];
    this.#size = 0;
    this.onEvent(event);
  }
}

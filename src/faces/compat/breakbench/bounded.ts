import { stringifyJson } from "../../../base/json/codec.js";
import { sortKeys } from "../../../base/json/sort.js";
import type { Json } from "../../../base/json/value.js";
import type { Redactor } from "../../../base/secrets/redact.js";
import type { TrafficLog } from "../../../wire/trace/traffic-log.js";

const STDERR_MARK = "...[STDERR TRUNCATED]";
// Read beyond the limit, so that a secret which straddles it is seen whole.
const OVERLAP = 64 * 1024;

/** A value that is already masked, or the start of it. */
export function bounded(value: Json, maxBytes: number): Json {
  const text = stringifyJson(sortKeys(value));
  const bytes = Buffer.byteLength(text);
  if (value === null || bytes <= maxBytes) return value;
  return { truncated: true, preview: cut(text, `...[TRUNCATED; original_bytes=${bytes}]`, maxBytes) };
}

/** Keeps the start of a server's stderr, and lets the rest go by. */
export class StderrStart {
  /** How much is buffered. A line must not be split before this. */
  readonly room: number;
  #text = "";
  #isFull = false;

  constructor(private readonly maxBytes: number) {
    this.room = maxBytes + 2 * OVERLAP;
  }

  follow(log: TrafficLog): void {
    log.listen((entry) => {
      if (entry.kind !== "stderr" || this.#isFull) return;
      this.#text += `${entry.text.replaceAll("\r", "\n")}\n`.slice(0, this.room - this.#text.length);
      this.#isFull = this.#text.length === this.room;
    });
  }

  /** Masked first and cut after. */
  text(redactor: Redactor): string {
    const masked = redactor.text(this.#text);
    if (!this.#isFull && Buffer.byteLength(masked) <= this.maxBytes) return masked;
    // The buffer may end in half a secret, which no rule would recognise.
    return cut(this.#isFull ? masked.slice(0, -OVERLAP) : masked, STDERR_MARK, this.maxBytes);
  }
}

/** Whole characters and the mark, together within the limit. */
function cut(text: string, mark: string, maxBytes: number): string {
  const { read } = new TextEncoder().encodeInto(text, new Uint8Array(Math.max(0, maxBytes - mark.length)));
  return `${text.slice(0, read)}${mark.slice(0, maxBytes)}`;
}

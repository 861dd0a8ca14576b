import type { Frame } from "../../wire/trace/events.js";
import type { TrafficLog } from "../../wire/trace/traffic-log.js";
import { cutFrame, toFrame } from "../../wire/transport/transport.js";

/** A body that is one frame. Beyond `maxBytes`, only its start is kept. */
export class WholeBody {
  readonly #chunks: Buffer[] = [];
  #size = 0;

  constructor(private readonly maxBytes: number) {}

  get bytes(): Buffer {
    return Buffer.concat(this.#chunks);
  }

  get isTooLong(): boolean {
    return this.#size > this.maxBytes;
  }

  push(chunk: Buffer): void {
    if (!this.isTooLong) this.#chunks.push(chunk);
    this.#size += chunk.length;
  }

  logAs(from: Frame["from"], isComplete: boolean, exchange: number, log: TrafficLog): void {
    if (!isComplete || this.isTooLong) log.add(cutFrame(from, this.bytes, log, exchange));
    else if (this.#size > 0) log.add(toFrame(from, this.bytes, exchange));
  }
}

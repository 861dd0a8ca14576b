const PERIOD_MS = 20;
const READ_AT_ONCE = 10;
const MOST_BYTES = 256 * 1024;

export interface ChunkReader {
  push(chunk: Buffer): void;
}

/**
 * Chunks that have been passed on, and are yet to be read for the trace. In a quiet conversation each is read at once.
 * In a flood they wait a moment, because many take much less time together than one by one.
 */
export class Backlog {
  #waiting: { reader: ChunkReader; chunk: Buffer; at: number }[] = [];
  #bytes = 0;
  #chunksInPeriod = 0;
  #arrival: number | undefined;

  /** `asBatch` runs the reading of several chunks. */
  constructor(private readonly asBatch: (read: () => void) => void) {}

  /** The time, or while a chunk is read, that of its arrival. */
  readonly clock = (): number => this.#arrival ?? performance.now();

  add(reader: ChunkReader, chunk: Buffer): void {
    this.#waiting.push({ reader, chunk, at: performance.now() });
    this.#bytes += chunk.length;
    if (this.#chunksInPeriod++ === 0) setTimeout(this.#endPeriod, PERIOD_MS);
    if (this.#chunksInPeriod <= READ_AT_ONCE || this.#bytes > MOST_BYTES) this.catchUp();
  }

  catchUp(): void {
    const waiting = this.#waiting;
    this.#waiting = [];
    this.#bytes = 0;
    this.asBatch(() => {
      for (const { reader, chunk, at } of waiting) {
        this.#arrival = at;
        reader.push(chunk);
      }
    });
    this.#arrival = undefined;
  }

  readonly #endPeriod = (): void => {
    this.#chunksInPeriod = 0;
    this.catchUp();
  };
}

const LF = 0x0a;

/** Splits bytes into lines. It decodes nothing, so a read may end anywhere, even inside a character. */
export class LineSplitter {
  #parts: Buffer[] = [];
  #length = 0;

  /**
   * `onLine` gets each line without its newline. A line beyond `maxBytes` comes with `isWhole` false, and may come early:
   * `isEnded` says whether its newline has been seen.
   */
  constructor(
    readonly maxBytes: number,
    readonly onLine: (line: Buffer, isWhole: boolean, isEnded: boolean) => void,
  ) {}

  get unfinished(): Buffer {
    return Buffer.concat(this.#parts);
  }

  get unfinishedBytes(): number {
    return this.#length;
  }

  push(chunk: Buffer): void {
    let start = 0;
    for (let end = chunk.indexOf(LF); end !== -1; end = chunk.indexOf(LF, start)) {
      const line = this.#take(chunk.subarray(start, end));
      this.onLine(line, line.length <= this.maxBytes, true);
      start = end + 1;
    }
    if (start === chunk.length) return;
    this.#parts.push(chunk.subarray(start));
    this.#length += chunk.length - start;
    if (this.#length > this.maxBytes) this.onLine(this.#take(), false, false);
  }

  /** Emits the partial line without waiting for its newline. */
  flush(): void {
    if (this.#length > 0) this.onLine(this.#take(), true, false);
  }

  #take(last: Buffer = Buffer.alloc(0)): Buffer {
    if (this.#length === 0) return last;
    const line = Buffer.concat([...this.#parts, last]);
    this.#parts = [];
    this.#length = 0;
    return line;
  }
}

/** Emits each line once. A line longer than `maxBytes` is truncated. */
export function wholeLines(maxBytes: number, onLine: LineSplitter["onLine"]): LineSplitter {
  let isInsideLongLine = false;
  return new LineSplitter(maxBytes, (line, isWhole, isEnded) => {
    if (!isInsideLongLine) onLine(line, isWhole, isEnded);
    isInsideLongLine = !isEnded;
  });
}

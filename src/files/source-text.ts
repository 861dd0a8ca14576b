import type { Location } from "../report/problem.js";

/** A user's file, able to turn an offset into a line and column. */
export class SourceText {
  #lineStarts: number[] | undefined;

  constructor(
    readonly file: string,
    readonly text: string,
  ) {}

  locate(offset: number, length = 1): Location {
    this.#lineStarts ??= [0, ...Array.from(this.text.matchAll(/\r\n?|\n/g), (end) => end.index + end[0].length)];
    const starts = this.#lineStarts;
    let [low, high] = [0, starts.length - 1];
    while (low < high) {
      const middle = (low + high + 1) >> 1;
      if ((starts[middle] ?? 0) <= offset) low = middle;
      else high = middle - 1;
    }
    const start = starts[low] ?? 0;
    const lineText = this.text.slice(start, starts[low + 1]).replace(/[\r\n]+$/, "");
    const column = offset - start + 1;
    const onThisLine = Math.max(1, Math.min(length, lineText.length - column + 1));
    return { file: this.file, line: low + 1, column, length: onThisLine, lineText };
  }
}

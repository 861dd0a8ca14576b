import type { Location } from "../report/problem.js";

/** A user's file, able to turn an offset into a line and column. */
export class SourceText {
  #lineStarts: number[] | undefined;

  constructor(
    readonly file: string,
    readonly text: string,
  ) {}

  locate(offset: number, length = 1): Location {
    this.#lineStarts ??= lineStartsOf(this.text);
    const starts = this.#lineStarts;
    let low = 0;
    let high = starts.length - 1;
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

function lineStartsOf(text: string): number[] {
  const starts = [0];
  const lineEnd = /\r\n?|\n/g;
  while (lineEnd.test(text)) starts.push(lineEnd.lastIndex);
  return starts;
}

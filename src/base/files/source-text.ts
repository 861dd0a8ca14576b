import type { Location } from "../report/problem.js";
import { isSecretVariable, kindOfName } from "../secrets/secret-names.js";

const KEY = /^[\s{,-]{0,64}["']?([\w.-]{1,64})["']? *[:=](?:\s|["'[{]|$)/;
const MOST_LINES_OF_VALUE = 100;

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
    return {
      file: this.file,
      line: low + 1,
      column,
      length: onThisLine,
      lineText: this.#isBareSecret(lineText, low) ? undefined : lineText,
    };
  }

  /** Lines are masked one by one, so do not quote one whose secret is known only from an earlier line or `redact`. */
  #isBareSecret(lineText: string, index: number): boolean {
    if (/\bredact["']? *:/.test(lineText)) return true;
    if (KEY.test(lineText)) return false;
    const starts = this.#lineStarts ?? [];
    const above = this.text.slice(starts[Math.max(0, index - MOST_LINES_OF_VALUE)], starts[index]).split("\n");
    const flag = /(--[\w-]+)["',\s]*$/.exec(above.at(-2)?.slice(-100) ?? "")?.[1];
    const name = flag ?? KEY.exec(above.findLast((line) => KEY.test(line)) ?? "")?.[1] ?? "";
    return name === "redact" || (flag ? isSecretVariable(name) : kindOfName(name) === "certain");
  }
}

function lineStartsOf(text: string): number[] {
  const starts = [0];
  const lineEnd = /\r\n?|\n/g;
  while (lineEnd.test(text)) starts.push(lineEnd.lastIndex);
  return starts;
}

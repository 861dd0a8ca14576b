import type { Location } from "../../../base/report/problem.js";
import { truncate } from "../../../base/text/escape.js";
import { printable } from "./printable.js";

/** The user's line, printable, split around the part to point at. */
export interface SourceExcerpt {
  before: string;
  marked: string;
  after: string;
  carets: string;
}

// A minified JSON file is one long line.
const LONGEST_PIECE = 80;

export function sourceExcerpt({ lineText, column, length = 1 }: Location): SourceExcerpt | undefined {
  if (!lineText) return undefined;
  const start = Math.max(0, column - 1);
  const from = Math.max(0, start - LONGEST_PIECE);
  const marked = printable(truncate(lineText.slice(start, start + length), LONGEST_PIECE));
  return {
    before: `${from > 0 ? "…" : ""}${printable(lineText.slice(from, start))}`,
    marked,
    after: printable(truncate(lineText.slice(start + length), LONGEST_PIECE)),
    carets: "^".repeat(Math.max(1, [...marked].length)),
  };
}

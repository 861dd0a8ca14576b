import { clip, printableLine } from "./printable.js";

// Backslashes do not stop GitHub from finding mentions, issue numbers and addresses. Only code does, so all text
// that is not ours goes through one of these functions.

const LONGEST_SPAN = 160;

export function code(text: string): string {
  const line = printableLine(text, LONGEST_SPAN).trim();
  if (line === "") return "";
  const ticks = ticksAround(line, 1);
  const padding = ticks.length > 1 ? " " : "";
  return `${ticks}${padding}${line}${padding}${ticks}`;
}

export function codeCell(text: string): string {
  // Parsers disagree on whether `\\|` ends a cell, so a backslash before a bar is spelled out.
  return code(text).replaceAll("\\|", "\\u005c|").replaceAll("|", "\\|");
}

export function fence(language: "text" | "diff", text: string, length: number): string {
  const body = clip(text, length);
  const ticks = ticksAround(body, 3);
  return `${ticks}${language}\n${body}\n${ticks}`;
}

export function tableRow(cells: (string | number)[]): string {
  return `| ${cells.join(" | ")} |`;
}

/** A run of backticks longer than any in `text`. */
function ticksAround(text: string, fewest: number): string {
  const runs = text.match(/`+/g) ?? [];
  return "`".repeat(Math.max(fewest, ...runs.map((run) => run.length + 1)));
}

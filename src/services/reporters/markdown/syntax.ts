import { plural } from "../../../base/text/escape.js";
import { clip, printableLine } from "../common/printable.js";

// Backslashes do not stop GitHub from linking mentions, issue numbers and addresses. Only code spans do, so all text
// that is not ours goes through one of these functions.

const LONGEST_SPAN = 160;

export function code(text: string, length = LONGEST_SPAN): string {
  const line = printableLine(text, length).trim();
  if (line === "") return "";
  const ticks = ticksAround(line, 1);
  const padding = ticks.length > 1 ? " " : "";
  return `${ticks}${padding}${line}${padding}${ticks}`;
}

export function codeCell(text: string): string {
  // Parsers disagree on whether `\\|` ends a cell, so a backslash before a bar is spelled out.
  return code(text).replaceAll("\\|", "\\u005c|").replaceAll("|", "\\|");
}

export function fence(language: "text" | "diff" | "json", text: string, length: number): string {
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

export function folded(summary: string, body: string): string {
  return `<details><summary>${summary}</summary>\n\n${body}\n\n</details>`;
}

/** As many items as fit, and then how many did not. */
export function within<T>(budget: number, items: T[], render: (item: T) => string, noun: string, joint = "\n"): string {
  const shown = fitting(budget, items, render);
  return [shown.join(joint), leftOut(items.length - shown.length, noun)].filter(Boolean).join("\n\n");
}

export function fitting<T>(budget: number, items: T[], render: (item: T) => string): string[] {
  const shown: string[] = [];
  let room = budget;
  for (const item of items) {
    const text = render(item);
    room -= text.length + "\n\n".length;
    if (room < 0) break;
    shown.push(text);
  }
  return shown;
}

export function leftOut(count: number, noun: string): string {
  return count > 0 ? `_${plural(count, `more ${noun}`)} left out; see the HTML or JSON report._` : "";
}

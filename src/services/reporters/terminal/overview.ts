import { isSuccess, type Report } from "../../../base/report/report.js";
import { formatDuration, indent } from "../../../base/text/escape.js";
import { foldedText, type Item, type Overview, overviewOf, type PartLine, tallyOf } from "../common/overview.js";
import { printableLine } from "../common/printable.js";
import { drawExplanation } from "./explanation.js";
import type { Style } from "./style.js";

const MARKS = {
  passed: ["✓", "green"],
  warning: ["⚠", "yellow"],
  failed: ["✗", "red"],
  skipped: ["○", "yellow"],
} as const;
const COLOURS = { error: "red", warning: "yellow", note: "cyan" } as const;
const SCREEN_LINES = 20;
const MOST_IN_FULL = 10;
// A command is of no use if it is cut.
const LONGEST_COMMAND = 20_000;

/** The whole of `check`'s output. What does not fail gets a line each, unless all fits on a small screen. */
export function drawOverview(report: Report, style: Style, isVerbose: boolean): string {
  const overview = overviewOf(report, style.messages, isVerbose);
  const { items } = overview;
  const draw = (inFull: number, inBrief: number): string => layout(report, overview, inFull, inBrief, style);
  const excess = (text: string): number => text.split("\n").length - SCREEN_LINES;
  const whole = draw(items.length, 0);
  if (isVerbose || excess(whole) <= 0) return whole;
  const failing = items.filter(({ fails }) => fails).length;
  if (failing > 0) return draw(Math.min(failing, MOST_IN_FULL), MOST_IN_FULL);
  const over = excess(draw(0, items.length));
  return draw(0, over > 0 ? Math.max(1, items.length - over) : items.length);
}

function layout(report: Report, overview: Overview, inFull: number, inBrief: number, style: Style): string {
  const { check, report: text } = style.messages;
  const { server, parts, items, notChecked } = overview;
  const brief = items.slice(inFull, inFull + inBrief);
  const folded = foldedText(overview, inFull + inBrief, style.messages);
  const width = Math.max(...parts.map(({ kind }) => kind.length));
  const verdict = isSuccess(report) ? style.green(text.pass) : style.red(text.fail);
  const blocks = [
    [server && style.bold(printableLine(server, 200)), ...parts.map((part) => drawPart(part, width, style))],
    ...items.slice(0, inFull).map((item) => [drawExplanation(headingOf(item, style), item, style)]),
    [
      ...brief.map((item) => `${headingOf(item, style)} ${printableLine(item.message, 300)}`),
      folded.length + brief.length > 0 && style.dim([...folded, check.verbose].join(" · ")),
    ],
    [
      notChecked.length > 0 && style.bold(check.notChecked),
      ...notChecked.map(({ what, command }) =>
        indent(`${what}: ${style.cyan(printableLine(command, LONGEST_COMMAND))}`, "  "),
      ),
    ],
    [
      `${style.bold(verdict)}  ${tallyOf(overview, style.messages)}  ${style.dim(`(${formatDuration(report.durationMs)})`)}`,
    ],
  ];
  return blocks
    .map((lines) => lines.filter(Boolean).join("\n"))
    .filter(Boolean)
    .join("\n\n");
}

function drawPart({ kind, status, facts }: PartLine, width: number, style: Style): string {
  const [mark, colour] = MARKS[status];
  return `  ${style[colour](mark)} ${kind.padEnd(width)}  ${style.dim(printableLine(facts, 300))}`;
}

function headingOf({ level, name }: Item, style: Style): string {
  return `${style[COLOURS[level]](style.bold(style.messages.common[level]))} ${style.dim(`[${printableLine(name, 80)}]`)}`;
}

import { isSuccess, partsOf, type Report } from "../../../base/report/report.js";
import { formatDuration, indent, truncate } from "../../../base/text/escape.js";
import { foldedText, type Item, type Overview, overviewOf, type PartLine, tallyOf } from "../common/overview.js";
import { printableLine } from "../common/printable.js";
import { drawExplanation } from "./explanation.js";
import { drawObserved } from "./observations.js";
import type { Style } from "./style.js";

const MARKS = {
  passed: ["✓", "green"],
  warning: ["⚠", "yellow"],
  failed: ["✗", "red"],
  skipped: ["○", "yellow"],
} as const;
const COLOURS = { error: "red", warning: "yellow", note: "cyan" } as const;
const LONGEST_NAME = 40;
const SCREEN_LINES = 20;
const MOST_IN_FULL = 10;
const MOST_EVIDENCE_LINES = 8;
const LONGEST_EVIDENCE_LINE = 300;
// A command is of no use if it is cut.
const LONGEST_COMMAND = 20_000;

/** How many items are shown in full, how many after them in brief, and whether those have their fix. */
type Room = [inFull: number, inBrief: number, hasHelp?: boolean];

/** The whole of `check`'s output. What does not fail is shown as fully as a small screen allows. */
export function drawOverview(report: Report, style: Style, isVerbose: boolean): string {
  const whole = overviewOf(report, style.messages, isVerbose);
  const overview = isVerbose ? whole : { ...whole, items: whole.items.map(withShortEvidence) };
  const { length } = overview.items;
  const failing = overview.items.filter(({ fails }) => fails).length;
  const observed = partsOf(report).flatMap(({ hostMatrix }) =>
    hostMatrix ? drawObserved(hostMatrix, style, isVerbose ? "all" : "counts") : [],
  );
  const draw = (...room: Room): string => layout(report, overview, observed, room, style);
  const excess = (text: string): number => text.split("\n").length - SCREEN_LINES;
  if (isVerbose || excess(draw(length, 0)) <= 0) return draw(length, 0);
  if (failing > 0) return draw(Math.min(failing, MOST_IN_FULL), MOST_IN_FULL);
  if (excess(draw(0, length, true)) <= 0) return draw(0, length, true);
  return draw(0, Math.max(1, length - Math.max(0, excess(draw(0, length)))));
}

/** The cause is at the end of stderr, and at the start of all else. */
function withShortEvidence(item: Item): Item {
  const evidence = item.evidence.map(({ label, text }) => {
    if (label === "reproduce") return { label, text };
    const lines = text
      .trimEnd()
      .split("\n")
      .map((line) => truncate(line, LONGEST_EVIDENCE_LINE));
    if (lines.length <= MOST_EVIDENCE_LINES) return { label, text: lines.join("\n") };
    const kept =
      label === "stderr" ? ["…", ...lines.slice(-MOST_EVIDENCE_LINES)] : [...lines.slice(0, MOST_EVIDENCE_LINES), "…"];
    return { label, text: kept.join("\n") };
  });
  return { ...item, evidence };
}

function layout(
  report: Report,
  overview: Overview,
  observed: string[],
  [inFull, inBrief, hasHelp]: Room,
  style: Style,
): string {
  const { check, report: text } = style.messages;
  const { server, parts, items, notChecked } = overview;
  const brief = items.slice(inFull, inFull + inBrief);
  const folded = foldedText(overview, inFull + inBrief, style.messages);
  const width = Math.max(...parts.map(({ name }) => printableLine(name, LONGEST_NAME).length));
  const verdict = isSuccess(report) ? style.green(text.pass) : style.red(text.fail);
  const blocks = [
    [server && style.bold(printableLine(server, 200)), ...parts.map((part) => drawPart(part, width, style))],
    observed,
    ...items.slice(0, inFull).map((item) => [drawExplanation(headingOf(item, style), item, style)]),
    [
      ...brief.flatMap((item) => [
        `${headingOf(item, style)} ${printableLine(item.brief ?? item.message, 300)}`,
        hasHelp && item.help && `  ${style.dim(`${style.messages.common.help}:`)} ${printableLine(item.help, 300)}`,
      ]),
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

function drawPart({ name, status, facts }: PartLine, width: number, style: Style): string {
  const [mark, colour] = MARKS[status];
  return `  ${style[colour](mark)} ${printableLine(name, LONGEST_NAME).padEnd(width)}  ${style.dim(printableLine(facts, 300))}`;
}

function headingOf({ level, name }: Item, style: Style): string {
  return `${style[COLOURS[level]](style.bold(style.messages.common[level]))} ${style.dim(`[${printableLine(name, 80)}]`)}`;
}

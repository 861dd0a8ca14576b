import type { Finding, Level } from "../../../base/report/finding.js";
import { type Comparison, isSuccess, type Report } from "../../../base/report/report.js";
import { formatDuration } from "../../../base/text/escape.js";
import { changesByLevel, firstOfEachRule } from "../common/changes.js";
import { printableLine } from "../common/printable.js";
import { drawFindings } from "./explanation.js";
import type { Style } from "./style.js";

const MOST_OF_A_LEVEL = 100;
const LONGEST_LINE = 1000;
const MARKS = { error: ["✗", "red"], warning: ["!", "yellow"], note: ["·", "cyan"] } as const;

/** A contract diff: the worst changes last, where they stay on screen, and then the verdict. */
export function drawComparison(report: Report, comparison: Comparison, style: Style, isVerbose: boolean): string {
  const text = style.messages.diff;
  const changes = changesByLevel(report);
  const isFirst = firstOfEachRule();

  function draw(finding: Finding): string {
    const { level, rule, message, evidence = [], help } = finding;
    const [mark, colour] = MARKS[level];
    const labelled = (label: string, body: string): string => `      ${style.dim(`${label}:`)} ${body}`;
    return [
      `  ${style[colour](mark)} ${printableLine(message, LONGEST_LINE)}  ${style.dim(`[${rule}]`)}`,
      ...evidence.map(({ label, text: body }) => {
        const line = printableLine(body, LONGEST_LINE);
        if (label === "also") return labelled(text.also, line);
        return label === "wording" ? labelled(text.wording, painted(line, style)) : labelled(text.witness, line);
      }),
      ...(help && level !== "note" && isFirst(finding) ? [labelled(style.messages.common.help, help)] : []),
    ].join("\n");
  }

  function section(level: Level): string[] {
    const shown = isVerbose ? changes[level] : changes[level].slice(0, MOST_OF_A_LEVEL);
    const hidden = changes[level].length - shown.length;
    const lines = [
      style.bold(text.headings[level]),
      ...shown.map(draw),
      ...(hidden > 0 ? [`  ${text.more(hidden)}`] : []),
    ];
    return shown.length > 0 ? [lines.join("\n")] : [];
  }

  const { notCompared = [] } = comparison;
  const places = notCompared.slice(0, isVerbose ? undefined : MOST_OF_A_LEVEL);
  const unseen = [
    style.bold(text.notCompared),
    ...places.map((place) => `  ${style.dim("-")} ${printableLine(place, LONGEST_LINE)}`),
    ...(places.length < notCompared.length ? [`  ${text.more(notCompared.length - places.length)}`] : []),
  ];
  const { pass, fail } = style.messages.report;
  const verdict = style.bold(isSuccess(report) ? style.green(pass) : style.red(fail));
  const counts =
    report.findings.length === changes.wire.length
      ? text.noChanges
      : text.counts(changes.error.length, changes.warning.length, changes.note.length);
  const facts = [
    text.compared(report.total),
    comparison.failOn !== "error" && `--fail-on ${comparison.failOn}`,
    formatDuration(report.durationMs),
  ];
  return [
    style.bold(`${printableLine(comparison.before, 200)} → ${printableLine(comparison.after, 200)}`),
    ...(places.length > 0 ? [unseen.join("\n")] : []),
    ...(["note", "warning", "error"] as const).flatMap(section),
    ...drawFindings(changes.wire, style, isVerbose),
    ...(report.interrupted ? [style.red(style.messages.common.interrupted)] : []),
    `${verdict}  ${counts}  ${style.dim(`(${facts.filter(Boolean).join(", ")})`)}`,
  ].join("\n\n");
}

function painted(wordDiff: string, style: Style): string {
  return wordDiff.replace(/\[-.*?-\]|\{\+.*?\+\}/g, (run) => (run.startsWith("[") ? style.red(run) : style.green(run)));
}

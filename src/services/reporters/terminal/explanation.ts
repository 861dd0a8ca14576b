import type { Finding } from "../../../base/report/finding.js";
import {
  type Evidence,
  formatLocation,
  type Location,
  type ProblemData,
  problemsOf,
} from "../../../base/report/problem.js";
import { indent } from "../../../base/text/escape.js";
import { diffLines } from "../common/diff-lines.js";
import type { Explanation } from "../common/explain.js";
import { clip, printableLine } from "../common/printable.js";
import { sourceExcerpt } from "../common/source-excerpt.js";
import { blank, type Style, widthOf } from "./style.js";

const LONGEST_PART = 3000;
const LONGEST_LINE = 400;

/** The message after `heading`, then the user's line, expected against actual, the evidence and what to try. */
export function drawExplanation(heading: string, explanation: Omit<Explanation, "name">, style: Style): string {
  const { message, location, expected, actual, diff, evidence, help, url } = explanation;
  const { common } = style.messages;
  const labelled = (
    label: string,
    text: string | undefined,
    paint = (same: string): string => same,
    width = 0,
  ): string[] => {
    if (text === undefined) return [];
    const lines = clip(text, LONGEST_PART).split("\n").map(paint);
    const gap = " ".repeat(1 + Math.max(0, width - widthOf(label)));
    return [`${style.dim(`${label}:`)}${gap}${lines.join("\n  ")}`];
  };
  const width = Math.max(widthOf(common.expected), widthOf(common.actual));
  // Skip the values if a diff or the message already shows them.
  const showsValues =
    !diff &&
    expected !== undefined &&
    actual !== undefined &&
    !(message.includes(expected) && message.includes(actual) && expected.length < 12);
  const details = [
    ...(location ? drawLocation(location, style) : []),
    ...(showsValues
      ? [
          ...labelled(common.expected, expected, style.green, width),
          ...labelled(common.actual, actual, style.red, width),
        ]
      : []),
    ...(diff ? drawDiff(diff, style) : []),
    ...drawEvidence(evidence, style),
    ...labelled(common.help, help),
    ...labelled(common.see, url),
  ];
  const [first, ...rest] = clip(message, LONGEST_PART).split("\n");
  return [`${heading} ${first}`, ...[...rest, ...details].map((text) => indent(text, "  "))].join("\n");
}

export function drawProblem(problem: ProblemData, style: Style): string {
  const heading = style.red(style.bold(`${style.messages.common.error}:`));
  const all = problemsOf(problem);
  return all.map((each) => drawExplanation(heading, { ...each, evidence: each.evidence ?? [] }, style)).join("\n\n");
}

/** Each finding. Unless `isVerbose`, a minor one is a single line, and the inherited ones share a line. */
export function drawFindings(findings: readonly Finding[], style: Style, isVerbose: boolean): string[] {
  const folded = isVerbose ? [] : findings.filter(({ inherited }) => inherited);
  const drawn = findings
    .filter((finding) => !folded.includes(finding))
    .map((finding) => drawFinding(finding.minor && !isVerbose ? bare(finding) : finding, style));
  if (folded.length === 0) return drawn;
  const { common, report } = style.messages;
  const rules = printableLine([...new Set(folded.map(({ rule }) => rule))].join(", "), LONGEST_LINE);
  return [
    ...drawn,
    `${style.yellow(style.bold(common.warning))} ${style.dim(`[${rules}]`)} ${report.inherited(folded.length)}`,
  ];
}

function bare({ rule, level, message, count }: Finding): Finding {
  return { rule, level, message, count };
}

function drawFinding(finding: Finding, style: Style): string {
  const { level, rule, message, count, inherited } = finding;
  const { common } = style.messages;
  const paint = { error: style.red, warning: style.yellow, note: style.cyan }[level];
  const heading = `${paint(style.bold(common[level]))} ${style.dim(`[${printableLine(rule, 80)}]`)}`;
  const sdks = inherited ? [{ label: style.messages.report.inheritedFrom, text: inherited.join(", ") }] : [];
  const evidence = [...(finding.evidence ?? []), ...sdks];
  const counted = count > 1 ? `${message} (${common.seen(count)})` : message;
  return drawExplanation(heading, { ...finding, message: counted, evidence }, style);
}

export function drawEvidence(evidence: readonly Evidence[], style: Style): string[] {
  return evidence.map(({ label, text }) => {
    const known = style.messages.common.evidence;
    const name = style.dim(`${Object.hasOwn(known, label) ? known[label] : printableLine(label, 80)}:`);
    const lines = clip(text.trimEnd(), LONGEST_PART).split("\n");
    return lines.length === 1
      ? `${name} ${lines[0]}`
      : [name, ...lines.map((line) => `${style.dim("│")} ${line}`)].join("\n");
  });
}

function drawLocation(location: Location, style: Style): string[] {
  const place = `${style.dim("-->")} ${style.cyan(printableLine(formatLocation(location), LONGEST_LINE))}`;
  const excerpt = sourceExcerpt(location);
  if (!excerpt) return [place];
  const { before, marked, after, carets } = excerpt;
  const number = String(location.line).padStart(2);
  return [
    place,
    `${style.dim(`${number} │`)} ${before}${marked}${after}`,
    `${style.dim(`${" ".repeat(number.length)} │`)} ${blank(before)}${style.red(blank(marked).replace(/\s/g, "^") || carets)}`,
  ];
}

function drawDiff(diff: string, style: Style): string[] {
  return diffLines(diff).map(({ side, text }) => {
    const line = printableLine(text, LONGEST_LINE);
    return side === "+" ? style.red(line) : side === "-" ? style.green(line) : line;
  });
}

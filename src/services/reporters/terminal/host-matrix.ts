import type { Finding } from "../../../base/report/finding.js";
import type { HostMatrix } from "../../../base/report/host-matrix.js";
import type { Report } from "../../../base/report/report.js";
import { indent } from "../../../base/text/escape.js";
import { groupBy } from "../../../base/util/group-by.js";
import { readableFindings } from "../common/findings-by-rule.js";
import { CELLS, type Cell, formatTokens, matrixRows, type ShownRow } from "../common/host-matrix.js";
import { printableLine } from "../common/printable.js";
import { drawFindings } from "./explanation.js";
import { drawObserved } from "./observations.js";
import { type Colour, type Style, widthOf } from "./style.js";
import { drawUnfinished, drawVerdict } from "./summary.js";
import { drawSuiteHeading, markOf } from "./test-lines.js";

const MARKS: Record<Cell, [string, Colour]> = {
  fine: ["✓", "green"],
  changed: ["~", "cyan"],
  unconfirmed: ["?", "yellow"],
  refused: ["✗", "red"],
};
const MOST_ROWS = 40;
const NAME_WIDTH = { least: 16, most: 40 };
const VERBOSE_PLACES = 20;

/** A lint report: the matrix, the findings by rule, and the verdict. Notes get a line each unless it is verbose. */
export function drawLint(report: Report, matrix: HostMatrix, style: Style, isVerbose: boolean): string {
  const text = style.messages.lint;
  const isBrief = ({ level }: Finding): boolean => level === "note" && !isVerbose;
  const layout = { most: isVerbose ? VERBOSE_PLACES : undefined, labels: style.messages.common.evidence };
  const findings = readableFindings(report, layout).filter((finding) => !isBrief(finding));
  const notes = report.findings.filter(isBrief);
  const sections = [
    ...report.suites.map((suite) => drawSuiteHeading(suite, style)),
    indent(drawMatrix(report, matrix, style, isVerbose), "  "),
    ...drawObserved(matrix, style, isVerbose ? "all" : "some").map((host) => indent(host, "  ")),
    ...drawFindings(findings, style, isVerbose).map((finding) => indent(finding, "  ")),
    notes.length > 0 && indent([...drawNotes(notes, matrix, style), style.dim(text.notesHint)].join("\n"), "  "),
    drawUnfinished(report, style),
    drawVerdict(report, style),
  ];
  return sections.filter(Boolean).join("\n\n");
}

function drawMatrix(report: Report, matrix: HostMatrix, style: Style, isVerbose: boolean): string {
  const text = style.messages.lint;
  const rows = matrixRows(report, matrix, isVerbose ? Infinity : MOST_ROWS);
  const versions = matrix.hosts.map(({ observed }) => printableLine(observed?.version ?? "", 12));
  const titles = matrix.hosts.map(({ title }, index) => title.padEnd(versions[index]?.length ?? 0));
  const versionLine = titles.map((title, index) => (versions[index] ?? "").padEnd(title.length));
  const tokensWidth = Math.max(
    widthOf(text.tokens),
    ...rows.slice(-1).map(({ tokens }) => formatTokens(tokens).length),
  );
  const room = style.columns - titles.join("  ").length - tokensWidth - 9;
  const longest = Math.min(NAME_WIDTH.most, Math.max(NAME_WIDTH.least, room));
  const nameOf = ({ tool }: ShownRow): string => (tool === undefined ? text.server : printableLine(tool, longest - 1));
  const nameWidth = rows.reduce((widest, row) => Math.max(widest, widthOf(nameOf(row))), widthOf(text.tool));
  const left = (name: string): string => name + " ".repeat(nameWidth - widthOf(name));
  const right = (figure: string): string => " ".repeat(tokensWidth - widthOf(figure)) + figure;
  const centred = (cell: Cell, index: number): string => {
    const gaps = (titles[index]?.length ?? 1) - 1;
    return `${" ".repeat(Math.floor(gaps / 2))}${paint(cell, style)}${" ".repeat(Math.ceil(gaps / 2))}`;
  };
  const lines = rows.map((row) =>
    [
      `${markOf(row.test, style)} ${left(nameOf(row))}`,
      ...row.cells.map(centred),
      style.dim(right(formatTokens(row.tokens))),
    ].join("  "),
  );
  const hidden = matrix.rows.length - rows.length;
  if (hidden > 0) lines.splice(-1, 0, style.dim(`  ${text.moreTools(hidden)}`));
  const legend = CELLS.map((cell) => `${paint(cell, style)} ${style.dim(text.cells[cell])}`).join("   ");
  return [
    style.bold([`  ${left(text.tool)}`, ...titles, right(text.tokens)].join("  ")),
    ...(versions.some(Boolean) ? [style.dim([`  ${left("")}`, ...versionLine].join("  ").trimEnd())] : []),
    ...lines,
    "",
    legend,
    style.dim(matrix.rows.length > 1 ? text.knownAs(printableLine(matrix.serverName, 80)) : text.noTools),
  ].join("\n");
}

function drawNotes(notes: Finding[], { rules }: HostMatrix, style: Style): string[] {
  const { common, lint } = style.messages;
  return [...groupBy(notes, ({ rule }) => rule).values()].map((group) => {
    const [{ rule, message }] = group;
    const { size } = new Set(group.flatMap(({ tool }) => tool ?? []));
    const statement = printableLine(
      (size > 0 || group.length > 1 ? rules[rule]?.statement : undefined) ?? message,
      300,
    );
    const extent = size > 0 ? ` ${style.dim(`(${lint.tools(size)})`)}` : "";
    return `${style.cyan(style.bold(common.note))} ${style.dim(`[${printableLine(rule, 80)}]`)} ${statement}${extent}`;
  });
}

function paint(cell: Cell, style: Style): string {
  const [mark, colour] = MARKS[cell];
  return style[colour](mark);
}

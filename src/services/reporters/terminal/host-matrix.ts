import type { Finding } from "../../../base/report/finding.js";
import type { HostMatrix, MatrixHost } from "../../../base/report/host-matrix.js";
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
  const tokensWidth = Math.max(
    widthOf(text.tokens),
    ...rows.slice(-1).map(({ tokens }) => formatTokens(tokens).length),
  );
  const roomBeside = ({ line, above }: Headings): number =>
    style.columns - Math.max(line.length + tokensWidth + 2, ...above.map(widthOf)) - 6;
  const wide = headingsInLine(matrix.hosts);
  const headings = roomBeside(wide) >= NAME_WIDTH.least ? wide : headingsInSteps(matrix.hosts);
  const longest = Math.min(NAME_WIDTH.most, Math.max(NAME_WIDTH.least, roomBeside(headings)));
  const nameOf = ({ tool }: ShownRow): string => (tool === undefined ? text.server : printableLine(tool, longest - 1));
  const nameWidth = rows.reduce((widest, row) => Math.max(widest, widthOf(nameOf(row))), widthOf(text.tool));
  const left = (name: string): string => name + " ".repeat(nameWidth - widthOf(name));
  const right = (figure: string): string => " ".repeat(tokensWidth - widthOf(figure)) + figure;
  const centred = (cell: Cell, index: number): string => {
    const gaps = (headings.widths[index] ?? 1) - 1;
    return `${" ".repeat(Math.floor(gaps / 2))}${paint(cell, style)}${" ".repeat(Math.ceil(gaps / 2))}`;
  };
  const overHosts = (line: string): string => `  ${left("")}  ${line}`;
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
    ...headings.above.map((line) => style.bold(overHosts(line))),
    style.bold(`  ${left(text.tool)}  ${headings.line}  ${right(text.tokens)}`),
    ...(headings.below ? [style.dim(overHosts(headings.below))] : []),
    ...lines,
    "",
    legend,
    style.dim(matrix.rows.length > 1 ? text.knownAs(printableLine(matrix.serverName, 80)) : text.noTools),
  ].join("\n");
}

interface Headings {
  /** Of each host's column. */
  widths: number[];
  above: string[];
  line: string;
  below?: string;
}

const versionOf = ({ observed }: MatrixHost): string => printableLine(observed?.version ?? "", 12);

function headingsInLine(hosts: MatrixHost[]): Headings {
  const widths = hosts.map((host) => Math.max(host.title.length, versionOf(host).length));
  const across = (words: string[]): string => words.map((word, index) => word.padEnd(widths[index] ?? 0)).join("  ");
  const line = across(hosts.map(({ title }) => title));
  return { widths, above: [], line, below: across(hosts.map(versionOf)).trimEnd() };
}

/** For a narrow terminal: each host's name has a line of its own, and leads down to its column. */
function headingsInSteps(hosts: MatrixHost[]): Headings {
  const above = hosts.map((host, index) => `${"│  ".repeat(index)}${host.title} ${versionOf(host)}`.trimEnd());
  return { widths: hosts.map(() => 1), above, line: hosts.map(() => "│").join("  ") };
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

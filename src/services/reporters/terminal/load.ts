import {
  formatCount,
  formatLatency,
  type LatencyBin,
  type Load,
  type LoadProgress,
} from "../../../base/report/load.js";
import type { Report, TestResult } from "../../../base/report/report.js";
import { indent } from "../../../base/text/escape.js";
import { errorKindsText, errorsText, figureRows, loadSummary, operationTable } from "../common/load.js";
import { printableLine } from "../common/printable.js";
import { type Style, widthOf } from "./style.js";
import { drawSuiteHeading, drawTest } from "./test-lines.js";

const MOST_HISTOGRAM_ROWS = 12;
const LONGEST_BAR = 40;
const EIGHTHS = ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"];
const MOST_OPERATIONS = 15;
const MARKED = ["p50Ms", "p90Ms", "p99Ms"] as const;

export function drawLoadProgress({ isWarmUp, calls, errors, throughput, p99Ms }: LoadProgress, style: Style): string {
  const words = style.messages.load;
  const facts = [
    isWarmUp && style.yellow(words.warmingUp),
    `${words.calls} ${formatCount(calls)}`,
    `${formatCount(throughput)}/s`,
    p99Ms > 0 && `p99 ${formatLatency(p99Ms)}`,
    errors > 0 && style.red(`${words.errors} ${formatCount(errors)}`),
  ];
  return facts.filter(Boolean).join(style.dim(" · "));
}

/** The measurements of `bench` and its tests. The findings and the verdict follow as for any Report. */
export function drawLoad(report: Report, load: Load, style: Style, isVerbose: boolean): string {
  const blocks = [
    [printableLine(loadSummary(load, style.messages.load), 200)],
    drawFigures(load, style),
    drawHistogram(load, style),
    load.operations.length > 1 ? drawOperations(load, style, isVerbose) : [],
  ];
  const figures = blocks.flatMap((lines) => (lines.length > 0 ? indent(lines.join("\n"), "  ") : []));
  const tests = shownTests(report, load, isVerbose).map((test) => drawTest(test, style, isVerbose, false));
  const headings = report.suites.map((suite) => drawSuiteHeading(suite, style));
  return [...headings, [...figures, ...(tests.length > 0 ? [tests.join("\n")] : [])].join("\n\n"), ""].join("\n");
}

/** The figures already cover an operation with no errors, and a long suite may have many skipped tests. */
function shownTests({ tests }: Report, { operations }: Load, isVerbose: boolean): TestResult[] {
  if (isVerbose) return tests;
  const flawless = new Set(operations.filter(({ errors }) => errors === 0).map(({ name }) => name));
  let skips = 0;
  return tests.filter(({ testId, status, location }, index) => {
    const isOperation = location !== undefined || index === 0;
    if (status === "skipped") return !isOperation || ++skips <= MOST_OPERATIONS;
    return !(status === "passed" && isOperation && flawless.has(testId));
  });
}

function drawFigures(load: Load, style: Style): string[] {
  const words = style.messages.load;
  const figures = figureRows(load, words);
  const rows = figures.map(({ name, value, before, change = "" }) =>
    before ? [name, value, change, `${words.before} ${before}`] : [name, value],
  );
  const lines = aligned([...rows, [words.errors, errorsText(load)]]);
  const errors = lines.pop() ?? "";
  return [...lines, load.errors > 0 ? `${style.red(errors)}  ${printableLine(errorKindsText(load), 1000)}` : errors];
}

function drawHistogram(load: Load, style: Style): string[] {
  const bins = joined(load.histogram, Math.ceil(load.histogram.length / MOST_HISTOGRAM_ROWS));
  const fullest = Math.max(...bins.map(({ calls }) => calls));
  const room = Math.max(10, Math.min(LONGEST_BAR, style.columns - 40));
  const rowOf = (timeMs: number): number => bins.findLastIndex(({ fromMs }, index) => fromMs < timeMs || index === 0);
  const labels = aligned(bins.map(({ toMs, calls }) => ["", `≤ ${formatLatency(toMs)}`, formatCount(calls)]));
  return bins.map(({ calls }, index) => {
    // One slow call in a million is what the reader is looking for, so every non-empty bin is visible.
    const eighths = Math.ceil((8 * room * calls) / fullest);
    const bar = `${"█".repeat(Math.floor(eighths / 8))}${EIGHTHS[eighths % 8]}`;
    const marks = MARKED.filter((metric) => rowOf(load[metric]) === index).map(
      (key) => style.messages.load.metrics[key],
    );
    return `${style.dim(labels[index]?.slice(2) ?? "")} ${style.cyan(bar)} ${style.dim(marks.join(" "))}`.trimEnd();
  });
}

function joined(bins: LatencyBin[], width: number): LatencyBin[] {
  const rows: LatencyBin[] = [];
  for (const [index, bin] of bins.entries()) {
    const last = index % width === 0 ? undefined : rows.pop();
    rows.push(last ? { fromMs: last.fromMs, toMs: bin.toMs, calls: last.calls + bin.calls } : bin);
  }
  return rows;
}

function drawOperations(load: Load, style: Style, isVerbose: boolean): string[] {
  const [titles, ...all] = operationTable(load, style.messages.load);
  const shown = isVerbose ? all : all.slice(0, MOST_OPERATIONS);
  const rows = shown.map(([name = "", ...cells]) => [printableLine(name, 48), ...cells]);
  const [heading = "", ...lines] = aligned([titles, ...rows]);
  const more = all.length > shown.length ? [style.messages.report.more(all.length - shown.length)] : [];
  return [style.dim(heading), ...lines, ...more];
}

/** The first column to the left, and the others to the right. */
function aligned(rows: string[][]): string[] {
  const widths: number[] = [];
  for (const row of rows) for (const [at, cell] of row.entries()) widths[at] = Math.max(widths[at] ?? 0, widthOf(cell));
  return rows.map((row) =>
    row
      .map((cell, at) => {
        const padding = " ".repeat((widths[at] ?? 0) - widthOf(cell));
        return at === 0 ? cell + padding : padding + cell;
      })
      .join("  "),
  );
}

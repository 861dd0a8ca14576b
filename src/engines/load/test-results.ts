import {
  formatChange,
  formatCount,
  formatMetric,
  formatShare,
  type Load,
  METRIC_KEYS,
  METRICS,
  type Metric,
  regressionOf,
} from "../../base/report/load.js";
import type { AssertionResult, TestResult } from "../../base/report/report.js";
import type { Measurement } from "./measure.js";
import type { LoadOptions } from "./options.js";
import type { OperationRecord, Phase } from "./phase.js";
import { CROSSED, type Operation } from "./workload.js";

export type LoadTestResult = Omit<TestResult, "suite" | "durationMs">;

/** With fewer calls than this, under ten lie beyond the percentile, which makes it noisy. */
const FEWEST_CALLS: Partial<Record<Metric, number>> = { throughput: 20, p50Ms: 20, p90Ms: 100, p99Ms: 1000 };

const MAX_ERRORS_HELP = "To allow a share of errors, add --max-errors PERCENT.";

/** A test for each operation and each threshold, and one for anything that cut the run short. */
export async function testResultsOf(
  measurement: Measurement,
  load: Load,
  thresholds: LoadOptions,
  isInterrupted: boolean,
): Promise<LoadTestResult[]> {
  const { measured, loss } = measurement;
  const { errorPercent = 0, regressionPercent } = thresholds;
  const results: LoadTestResult[] = [];
  for (const [index, operation] of measured.workload.operations.entries())
    results.push(await onOperation(operation, measured.operations[index] as OperationRecord, errorPercent));
  if (measured.unsent > 0) results.push(onUnsent(measured, errorPercent));
  if (loss) results.push({ ...bare("(connection)"), status: "error", error: loss.message, problem: loss.data });
  else if (load.calls === 0 && !isInterrupted) results.push(failed("(calls)", "No call was made."));
  const limits = [
    ...METRIC_KEYS.flatMap((metric) => onThreshold(metric, load, thresholds[metric])),
    ...(regressionPercent === undefined ? [] : onRegressions(load, regressionPercent)),
  ];
  const isWhole = !loss && !isInterrupted && load.calls > load.errors;
  const skipReason = load.calls > load.errors ? "The run was cut short." : "No call succeeded.";
  return [...results, ...(isWhole ? limits : limits.map(({ testId }) => skipped(testId, skipReason)))];
}

async function onOperation(
  { name, location, whyNotRun }: Operation,
  { tally, failures, stderr }: OperationRecord,
  errorPercent: number,
): Promise<LoadTestResult> {
  const [calls, { errors }] = [tally.times.count, tally];
  if (calls === 0) return { ...skipped(name, whyNotRun?.() ?? "The run ended before it could start."), location };
  // No share of results may reach the wrong caller.
  const passed = 100 * errors <= errorPercent * calls && !failures.has(CROSSED);
  const kinds = [...failures].sort(([, a], [, b]) => b.count - a.count);
  const assertionResults = kinds.map(([kind, { count, first }]): AssertionResult => {
    const { kind: _, problem, message, help = errors < calls ? MAX_ERRORS_HELP : undefined, ...details } = first;
    const told = { assertion: { kind: "errors", label: kind }, passed };
    const summary = `${someOf(count, calls)} failed. The first: ${message}`;
    return passed ? { ...told, message: summary } : { ...told, ...details, message: summary, help };
  });
  const description = `${someOf(errors, calls)} failed${errorPercent > 0 ? `, and ${errorPercent}% may` : ""}`;
  if (passed) return { ...bare(name), description, location, assertionResults };
  const ownEvidence = kinds.flatMap(([, { first }]) => first.problem?.data.evidence ?? []);
  const evidence = [...ownEvidence.filter(({ label }) => label !== "stderr").slice(0, 5), ...((await stderr) ?? [])];
  return { testId: name, status: "failed", description, location, assertionResults, evidence };
}

function onUnsent({ unsent, calls }: Phase, errorPercent: number): LoadTestResult {
  const message = `${someOf(unsent, calls)} were due, and had not been sent when the time was over.`;
  if (100 * unsent <= errorPercent * calls) return { ...bare("(rate)"), description: message };
  return failed("(rate)", message, "The rate could not be sustained. Lower --rate, or raise --concurrency.");
}

function onThreshold(metric: Metric, load: Load, limit: number | undefined): LoadTestResult[] {
  if (limit === undefined) return [];
  const isLeast = metric === "throughput";
  const [name, shownLimit] = [METRICS[metric], formatMetric(metric, limit)];
  // Rounding must not make a figure that fails look equal to its limit.
  const rounded = formatMetric(metric, load[metric]);
  const figure = rounded === shownLimit ? `${load[metric]}${isLeast ? "/s" : " ms"}` : rounded;
  const wanted = `${isLeast ? "at least" : "at most"} ${shownLimit}`;
  if (isLeast ? load[metric] >= limit : load[metric] <= limit)
    return [{ ...bare(name), description: `${figure} (${wanted})` }];
  return [failed(name, `${name} is ${figure}, and must be ${wanted}.`)];
}

function onRegressions(load: Load, percent: number): LoadTestResult[] {
  const { earlier } = load;
  if (!earlier) return [];
  const judged = METRIC_KEYS.filter((metric) => metric in FEWEST_CALLS);
  const results = judged.map((metric): LoadTestResult => {
    const [testId, before, now] = [`${METRICS[metric]} regression`, earlier[metric], load[metric]];
    const fewest = FEWEST_CALLS[metric] ?? 0;
    if (Math.min(earlier.calls, load.calls) < fewest)
      return skipped(testId, `Ruling out chance takes ${formatCount(fewest)} calls in both runs.`);
    const change = `from ${formatMetric(metric, before)} to ${formatMetric(metric, now)} (${formatChange(before, now)})`;
    if (regressionOf(metric, before, now) <= percent)
      return { ...bare(testId), description: `${change}, within ${percent}%` };
    return failed(
      testId,
      `Since ${earlier.file}, ${METRICS[metric]} went ${change}, and may be only ${percent}% worse.`,
      "Timings carry over only between runs on one machine, when it is otherwise idle.",
    );
  });
  if (results.some(({ status }) => status !== "skipped")) return results;
  return [failed("regression", `Nothing could be compared: both runs need ${FEWEST_CALLS.p50Ms} calls or more.`)];
}

export function someOf(count: number, calls: number): string {
  return `${formatCount(count)} of ${formatCount(calls)} calls (${formatShare(count, calls)})`;
}

function bare(testId: string): LoadTestResult {
  return { testId, status: "passed", assertionResults: [] };
}

function skipped(testId: string, skipReason: string): LoadTestResult {
  return { ...bare(testId), status: "skipped", skipReason };
}

function failed(testId: string, message: string, help?: string): LoadTestResult {
  const assertionResults = [{ assertion: { kind: "threshold" }, passed: false, message, help }];
  return { testId, status: "failed", assertionResults };
}

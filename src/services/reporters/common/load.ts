import {
  formatChange,
  formatCount,
  formatLatency,
  formatMetric,
  formatShare,
  type Load,
  METRIC_KEYS,
  type Metric,
} from "../../../base/report/load.js";
import { formatDuration } from "../../../base/text/escape.js";
import { load as english } from "../../../base/text/locales/en/load.js";

// The measurements of `bench` in the words that every format shares.

type Words = typeof english;

export interface FigureRow {
  metric: Metric;
  name: string;
  value: string;
  /** Of the earlier run, if there is one. */
  before?: string;
  change?: string;
}

export function loadSummary(
  { calls, durationMs, concurrency, rate, connections, warmUp }: Load,
  words: Words = english,
): string {
  const pace = rate === undefined ? words.atOnce(formatCount(concurrency)) : words.atRate(formatCount(rate));
  const summary = words.summary(
    formatCount(calls),
    formatDuration(durationMs),
    connections ? `${pace}, ${words.onConnections(connections)}` : pace,
  );
  return warmUp.calls > 0 ? `${summary}, ${words.afterWarmUp(formatCount(warmUp.calls))}` : summary;
}

/** With no call there is no latency, which must not read as a latency of 0. */
export function figureRows(load: Load, words: Words = english): FigureRow[] {
  const { earlier } = load;
  return METRIC_KEYS.filter((metric) => load.calls > 0 || metric === "startupMs").map((metric) => ({
    metric,
    name: words.metrics[metric],
    value: formatMetric(metric, load[metric]),
    before: earlier && formatMetric(metric, earlier[metric]),
    change: earlier && formatChange(earlier[metric], load[metric]),
  }));
}

export function errorsText({ errors, calls }: Load): string {
  return errors === 0 ? "0" : `${formatCount(errors)} (${formatShare(errors, calls)})`;
}

export function errorKindsText({ errorKinds }: Load): string {
  return errorKinds.map(({ kind, count }) => `${kind} × ${formatCount(count)}`).join(", ");
}

/** A heading and a row for each test of a suite, the slowest first. Only a row's first cell is the user's text. */
export function operationTable({ operations }: Load, words: Words = english): [string[], ...string[][]] {
  const times = ["p50Ms", "p90Ms", "p99Ms", "maxMs"] as const;
  const rows = operations
    .toSorted((a, b) => b.p99Ms - a.p99Ms)
    .map((each) => [
      each.name,
      formatCount(each.calls),
      formatCount(each.errors),
      ...times.map((time) => formatLatency(each[time])),
    ]);
  return [[words.test, words.calls, words.errors, ...times.map((time) => words.metrics[time])], ...rows];
}

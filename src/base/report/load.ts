import type { JsonObject } from "../json/value.js";

/** Statistics for a set of calls. The times include failed calls. */
export interface LoadFigures {
  calls: number;
  errors: number;
  /** Calls that succeeded, per second. */
  throughput: number;
  minMs: number;
  meanMs: number;
  p50Ms: number;
  p90Ms: number;
  p99Ms: number;
  maxMs: number;
}

/** What must be equal for two runs to be comparable. */
export interface LoadSetting {
  /** The tool's name, or the name of the suite's file. */
  workload: string;
  /** Concurrent calls. With a `rate`, the maximum. */
  concurrency: number;
  /** Calls scheduled per second, whether or not earlier ones have been answered. */
  rate?: number;
  /** Absent if there is only one. */
  connections?: number;
}

export interface LatencyBin {
  fromMs: number;
  toMs: number;
  calls: number;
}

/** The calls that ended in one interval of the run. */
export interface LoadInterval extends LoadFigures {
  fromMs: number;
  toMs: number;
}

export interface EarlierLoad extends Pick<LoadFigures, "calls">, Record<Metric, number> {
  file: string;
}

/** The measurements of `bench`. Only `warmUp` includes the warm-up. */
export interface Load extends LoadSetting, LoadFigures {
  /** The tool's arguments. */
  arguments?: JsonObject;
  /** From starting or dialling the server to the end of the handshake. */
  startupMs: number;
  durationMs: number;
  warmUp: { calls: number; errors: number };
  /** Most common first. */
  errorKinds: { kind: string; count: number }[];
  /** The tool, or each test of the suite that was run. */
  operations: (LoadFigures & { name: string })[];
  /** Bins of equal width on a logarithmic scale. */
  histogram: LatencyBin[];
  timeline: LoadInterval[];
  /** The fraction of the time that the load generator was busy and, at a fixed rate, the p99 of its send delay. */
  generator: { busy: number; lateMs?: number };
  earlier?: EarlierLoad;
}

/** Progress of a run. The figures are for the last moment, and the counts for the whole phase. */
export interface LoadProgress extends Pick<LoadFigures, "calls" | "errors" | "throughput" | "p99Ms"> {
  isWarmUp: boolean;
}

/** The figures that can have a threshold and be compared, with their names. */
export const METRICS = {
  throughput: "throughput",
  p50Ms: "p50",
  p90Ms: "p90",
  p99Ms: "p99",
  maxMs: "max",
  startupMs: "start-up",
} as const;

export type Metric = keyof typeof METRICS;
export const METRIC_KEYS = Object.keys(METRICS) as Metric[];

/** Three significant digits, since a local call takes microseconds and a remote one seconds. */
export function formatLatency(milliseconds: number): string {
  return milliseconds < 999.5 ? `${significant(milliseconds)} ms` : `${significant(milliseconds / 1000)} s`;
}

/** Not `toLocaleString`, whose first use takes as long as our whole start. */
export function formatCount(count: number): string {
  return count < 100 ? significant(count) : String(Math.round(count)).replace(/\B(?=(?:\d{3})+$)/g, ",");
}

export function formatShare(part: number, whole: number): string {
  // Never round a partial share up to 100%.
  return `${significant(part < whole ? Math.min(99.9, (100 * part) / whole) : 100)}%`;
}

export function formatMetric(metric: Metric, value: number): string {
  return metric === "throughput" ? `${formatCount(value)}/s` : formatLatency(value);
}

/** How many percent worse a figure is than before. A negative number means better. */
export function regressionOf(metric: Metric, before: number, now: number): number {
  return (100 * (metric === "throughput" ? before - now : now - before)) / before;
}

/** As in `+12%`. */
export function formatChange(before: number, now: number): string {
  const percent = Math.round((100 * (now - before)) / before);
  return `${percent < 0 ? "" : "+"}${percent}%`;
}

function significant(value: number): string {
  return String(value >= 1000 ? Math.round(value) : Number(value.toPrecision(3)));
}

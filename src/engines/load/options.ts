import type { ProgressEvent } from "../../base/report/events.js";
import { METRIC_KEYS, type Metric } from "../../base/report/load.js";
import { usageProblem } from "../../base/report/problem.js";
import { didYouMean } from "../../base/text/suggest.js";
import type { ConnectOptions } from "../../services/client/connect.js";
import type { LogLevel } from "../../wire/protocol/messages.js";
import type { RunOptions } from "../suite/index.js";

/** A phase ends at whichever of these it reaches first. */
export interface Bound {
  calls?: number;
  durationMs?: number;
}

/** The minimum throughput, and the maximum of each time in milliseconds. */
export interface Thresholds extends Partial<Record<Metric, number>> {
  /** The share of each operation's calls that may fail. None by default. */
  errorPercent?: number;
  /** How much worse than in `compare` the throughput and each percentile may be. */
  regressionPercent?: number;
}

export interface LoadOptions extends Bound {
  /** Concurrent calls: 1 by default. With a `rate`, the maximum: 1,000 by default. */
  concurrency?: number;
  /** Calls each second, whether or not earlier ones have been answered. */
  rate?: number;
  /** Calls that are not measured. By default a tenth of the run, and at most a second. */
  warmUp?: Bound;
  thresholds?: Thresholds;
  /** The JSON report of an earlier run. */
  compare?: string;
  /** Findings of level error or warning fail the run. */
  strict?: boolean;
  /** Stops the run. The Report has what was measured until then. */
  signal?: AbortSignal;
  onEvent?: (event: ProgressEvent) => void;
}

export interface BenchToolOptions extends LoadOptions, ConnectOptions {
  logLevel?: LogLevel;
}

type NotForLoad = "bail" | "workers" | "shard" | "coverage" | "minCoverage" | "frames" | "updateSnapshots";
export type BenchSuiteOptions = LoadOptions & Omit<RunOptions, NotForLoad>;

export interface Pace {
  concurrency: number;
  rate?: number;
}

export interface Plan extends Pace {
  warmUp: Bound;
  measured: Bound;
}

const DEFAULT_DURATION_MS = 10_000;
const LONGEST_DEFAULT_WARM_UP_MS = 1000;
const DEFAULT_OPEN_AT_RATE = 1000;
// The wire rules follow no more open requests than this.
const MOST_CONCURRENCY = 10_000;
const HIGHEST_RATE = 1_000_000;

/** Fills in the defaults, and rejects options that could not run or could not fail. */
export function planOf(options: LoadOptions): Plan {
  const { rate, calls, concurrency = rate === undefined ? 1 : DEFAULT_OPEN_AT_RATE } = options;
  const { durationMs = calls === undefined ? DEFAULT_DURATION_MS : undefined } = options;
  const isCount = (value: number): boolean => Number.isSafeInteger(value) && value >= 1;
  if (!isCount(concurrency) || concurrency > MOST_CONCURRENCY)
    throw usageProblem(`The concurrency must be a whole number from 1 to ${MOST_CONCURRENCY}.`);
  if (rate !== undefined && !(rate > 0 && rate <= HIGHEST_RATE))
    throw usageProblem(`The rate must be above 0, and at most ${HIGHEST_RATE} calls a second.`);
  if (calls !== undefined && !isCount(calls)) throw usageProblem("The number of calls must be a whole number above 0.");
  if (durationMs !== undefined && !(durationMs > 0 && Number.isFinite(durationMs)))
    throw usageProblem("The duration must be above 0.");
  const warmUp = options.warmUp ?? {
    calls: calls && Math.floor(calls / 10),
    durationMs: Math.min(LONGEST_DEFAULT_WARM_UP_MS, (durationMs ?? Number.POSITIVE_INFINITY) / 10),
  };
  const warmUpBounds = [warmUp.calls, warmUp.durationMs].filter((bound) => bound !== undefined);
  if (warmUpBounds.length === 0 || !warmUpBounds.every((bound) => bound >= 0 && Number.isFinite(bound)))
    throw usageProblem("The warm-up must be a number of calls or a time, from 0 up.");
  checkThresholds(options);
  return { concurrency, rate, warmUp, measured: { calls, durationMs } };
}

function checkThresholds({ thresholds = {}, compare }: LoadOptions): void {
  const { errorPercent = 0, regressionPercent, throughput } = thresholds;
  const known = ["errorPercent", "regressionPercent", ...METRIC_KEYS];
  for (const [name, value] of Object.entries(thresholds)) {
    if (!known.includes(name)) throw usageProblem(`There is no threshold "${name}".`, didYouMean(name, known));
    if (value !== undefined && !(value >= 0 && Number.isFinite(value)))
      throw usageProblem(`The threshold "${name}" must be a number from 0 up.`);
  }
  if (errorPercent >= 100) throw usageProblem("With 100% of errors allowed, a server that serves nothing would pass.");
  if (throughput === 0) throw usageProblem("A least throughput of 0 cannot fail.");
  if (regressionPercent !== undefined && compare === undefined)
    throw usageProblem("--max-regression needs an earlier result.", "Name its file with --compare.");
}

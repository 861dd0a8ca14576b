import type { ProgressEvent } from "../../base/report/events.js";
import { usageProblem } from "../../base/report/problem.js";
import type { ConnectOptions } from "../../services/client/connect.js";
import type { ValuesOf } from "../../services/config/options.js";
import type { LogLevel } from "../../wire/protocol/messages.js";
import type { RunOptions } from "../suite/index.js";
import type { LOAD_OPTIONS } from "./option-table.js";

/** A phase ends at whichever of these it reaches first. */
export interface Bound {
  calls?: number;
  durationMs?: number;
}

export interface LoadOptions extends ValuesOf<typeof LOAD_OPTIONS> {
  /** Stops the run. The Report has what was measured until then. */
  signal?: AbortSignal;
  onEvent?: (event: ProgressEvent) => void;
}

export type BenchToolOptions = LoadOptions & ConnectOptions & { logLevel?: LogLevel };

type NotForLoad = "bail" | "workers" | "shard" | "coverage" | "minCoverage" | "frames" | "updateSnapshots";
export type BenchSuiteOptions = LoadOptions & Omit<RunOptions, NotForLoad>;

export interface Pace {
  concurrency: number;
  rate?: number;
}

export interface Plan extends Pace {
  connections: number;
  warmUp: Bound;
  measured: Bound;
}

const DEFAULT_DURATION_MS = 10_000;
const LONGEST_DEFAULT_WARM_UP_MS = 1000;
const DEFAULT_OPEN_AT_RATE = 1000;
// The wire rules follow no more open requests than this.
const MOST_CONCURRENCY = 10_000;
const MOST_CONNECTIONS = 256;
const HIGHEST_RATE = 1_000_000;

/** Fills in the defaults, and rejects options that could not run or could not fail. */
export function planOf(options: LoadOptions): Plan {
  const {
    rate,
    calls,
    connections = 1,
    concurrency = rate === undefined ? connections : DEFAULT_OPEN_AT_RATE,
  } = options;
  const { durationMs = calls === undefined ? DEFAULT_DURATION_MS : undefined } = options;
  if (concurrency > MOST_CONCURRENCY)
    throw usageProblem(`The concurrency must be a whole number from 1 to ${MOST_CONCURRENCY}.`);
  if (connections > MOST_CONNECTIONS) throw usageProblem(`There can be at most ${MOST_CONNECTIONS} connections.`);
  if (connections > concurrency)
    throw usageProblem(`With a concurrency of ${concurrency}, some of ${connections} connections would be idle.`);
  if (rate !== undefined && rate > HIGHEST_RATE)
    throw usageProblem(`The rate must be above 0, and at most ${HIGHEST_RATE} calls a second.`);
  const warmUp = options.warmUp ?? {
    calls: calls && Math.floor(calls / 10),
    durationMs: Math.min(LONGEST_DEFAULT_WARM_UP_MS, (durationMs ?? Number.POSITIVE_INFINITY) / 10),
  };
  checkThresholds(options);
  return { connections, concurrency, rate, warmUp, measured: { calls, durationMs } };
}

function checkThresholds({ errorPercent = 0, regressionPercent, compare }: LoadOptions): void {
  if (errorPercent >= 100) throw usageProblem("With 100% of errors allowed, a server that serves nothing would pass.");
  if (regressionPercent !== undefined && compare === undefined)
    throw usageProblem("--max-regression needs an earlier result.", "Name its file with --compare.");
}

import { performance as nodePerformance } from "node:perf_hooks";
import type { Evidence } from "../../base/report/problem.js";
import { Histogram } from "./histogram.js";
import { Tally, Timeline } from "./tally.js";
import type { Failure, Sample, Workload } from "./workload.js";

/** The calls that failed in one way. */
interface Failures {
  count: number;
  first: Failure;
}

export interface OperationRecord {
  tally: Tally;
  failures: Map<string, Failures>;
  /** The end of the server's stderr at the first failure. */
  stderr?: Promise<Evidence[]>;
}

// A server chooses its error codes, and could make up a new one for each call.
const MOST_KINDS = 20;
const UNSENT_STEPS = 1000;

/** What is measured during the warm-up, or during the run itself. */
export class Phase {
  readonly startedAt = performance.now();
  readonly timeline = new Timeline();
  readonly operations: OperationRecord[];
  /** How long calls waited for the load generator, although the concurrency limit had room. */
  readonly lateness = new Histogram();
  calls = 0;
  errors = 0;
  /** Calls that waited because of the concurrency limit. */
  held = 0;
  /** Calls that were still unsent when the time ran out. */
  unsent = 0;
  /** When the latest call ended, which saves reading the clock before the next. */
  lastEndMs = 0;
  durationMs = 0;
  /** The fraction of the time that the load generator was busy. */
  busy = 0;
  readonly #usage = nodePerformance.eventLoopUtilization();
  readonly #mark: number;
  readonly #kinds = new Set<string>();

  constructor(
    readonly workload: Workload,
    private readonly signal?: AbortSignal,
  ) {
    this.operations = workload.operations.map(() => ({ tally: new Tally(), failures: new Map() }));
    this.#mark = workload.connection.log.mark;
  }

  get elapsedMs(): number {
    return performance.now() - this.startedAt;
  }

  /** Whether there is no use in making another call. */
  get isStopped(): boolean {
    return this.signal?.aborted === true || this.workload.connection.ended !== undefined;
  }

  /** `waitedMs` is the time from when the call was due until it was sent. */
  record({ operation, durationMs, failure }: Sample, waitedMs = 0): void {
    // We aborted the call, so it does not count against the server.
    if (failure && this.signal?.aborted) return;
    const record = this.operations[operation] as OperationRecord;
    this.calls++;
    record.tally.record(waitedMs + durationMs, failure !== undefined);
    this.lastEndMs = this.elapsedMs;
    this.timeline.at(this.lastEndMs).record(waitedMs + durationMs, failure !== undefined);
    if (failure) this.#recordFailure(record, failure);
  }

  /** Each counts as an error that took as long as it has waited, or the slowest calls would be missed. */
  recordUnsent(calls: number, waitedMs: (position: number) => number): void {
    const [tally, step] = [this.timeline.at(this.elapsedMs), Math.ceil(calls / UNSENT_STEPS)];
    for (let position = 0; position < calls; position += step)
      tally.record(waitedMs(position), true, Math.min(step, calls - position));
    this.unsent = calls;
    this.calls += calls;
    this.errors += calls;
  }

  end(): void {
    this.durationMs = this.elapsedMs;
    this.busy = nodePerformance.eventLoopUtilization(this.#usage).utilization;
  }

  #recordFailure(record: OperationRecord, failure: Failure): void {
    this.errors++;
    if (this.#kinds.size < MOST_KINDS) this.#kinds.add(failure.kind);
    const kind = this.#kinds.has(failure.kind) || !failure.kind.includes(" ") ? failure.kind : "other";
    const known = record.failures.get(kind);
    if (known) known.count++;
    else record.failures.set(kind, { count: 1, first: failure });
    record.stderr ??= this.workload.connection.stderrSince(this.#mark);
  }
}

import type { LoadFigures, LoadInterval } from "../../base/report/load.js";
import { Histogram, roundMicro } from "./histogram.js";

const FIRST_INTERVAL_MS = 100;
const MOST_INTERVALS = 120;

/** A number of calls: how long they took, and how many failed. */
export class Tally {
  readonly times = new Histogram();
  errors = 0;

  static sum(tallies: Iterable<Tally>): Tally {
    const sum = new Tally();
    for (const { times, errors } of tallies) {
      sum.times.add(times);
      sum.errors += errors;
    }
    return sum;
  }

  record(latencyMs: number, hasFailed: boolean, calls = 1): void {
    this.times.record(latencyMs, calls);
    if (hasFailed) this.errors += calls;
  }

  figures(durationMs: number): LoadFigures {
    const { times, errors } = this;
    const time = (milliseconds: number): number => (times.count > 0 ? roundMicro(milliseconds) : 0);
    return {
      calls: times.count,
      errors,
      throughput: durationMs > 0 ? roundMicro((1000 * (times.count - errors)) / durationMs) : 0,
      minMs: time(times.min),
      meanMs: time(times.mean),
      p50Ms: time(times.percentile(50)),
      p90Ms: time(times.percentile(90)),
      p99Ms: time(times.percentile(99)),
      maxMs: time(times.max),
    };
  }
}

/** A tally for each interval of a run. The intervals grow with the run, so that their number stays bounded. */
export class Timeline {
  #intervalMs = FIRST_INTERVAL_MS;
  #tallies: Tally[] = [];

  at(elapsedMs: number): Tally {
    while (elapsedMs >= this.#intervalMs * MOST_INTERVALS) this.#coarsen();
    const index = Math.floor(elapsedMs / this.#intervalMs);
    while (this.#tallies.length <= index) this.#tallies.push(new Tally());
    return this.#tallies[index] as Tally;
  }

  get total(): Tally {
    return Tally.sum(this.#tallies);
  }

  /** The figures of about the last second. */
  recent(elapsedMs: number): LoadFigures {
    this.at(elapsedMs);
    const first = Math.max(0, Math.floor((elapsedMs - 1000) / this.#intervalMs));
    return Tally.sum(this.#tallies.slice(first)).figures(elapsedMs - first * this.#intervalMs);
  }

  intervals(durationMs: number): LoadInterval[] {
    this.at(durationMs);
    // A very short last interval would give a misleading rate, so it is merged into the one before.
    const count = Math.max(1, Math.round(durationMs / this.#intervalMs));
    return Array.from({ length: count }, (_, index) => {
      const isLast = index === count - 1;
      const fromMs = index * this.#intervalMs;
      const toMs = isLast ? roundMicro(durationMs) : fromMs + this.#intervalMs;
      const tally = Tally.sum(this.#tallies.slice(index, isLast ? undefined : index + 1));
      return { fromMs, toMs, ...tally.figures(toMs - fromMs) };
    });
  }

  #coarsen(): void {
    const fine = this.#tallies;
    this.#intervalMs *= 2;
    this.#tallies = Array.from({ length: Math.ceil(fine.length / 2) }, (_, index) =>
      Tally.sum(fine.slice(2 * index, 2 * index + 2)),
    );
  }
}

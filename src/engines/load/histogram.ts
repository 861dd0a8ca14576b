import type { LatencyBin } from "../../base/report/load.js";

// Each bucket is under 1% wider than the one before, so a microsecond to an hour takes 2,300 of them.
const BUCKETS_PER_DECADE = 240;
const SHORTEST_MS = 0.001;

/** Times in bounded memory. Node's own histogram does not give its buckets, which the charts need. */
export class Histogram {
  count = 0;
  min = Number.POSITIVE_INFINITY;
  max = 0;
  #sum = 0;
  readonly #buckets = new Map<number, number>();

  get mean(): number {
    return this.#sum / this.count;
  }

  record(milliseconds: number, times = 1): void {
    const value = Math.max(milliseconds, SHORTEST_MS);
    this.#fill(bucketOf(value), times);
    this.#sum += value * times;
    if (value < this.min) this.min = value;
    if (value > this.max) this.max = value;
  }

  add(other: Histogram): void {
    for (const [bucket, count] of other.#buckets) this.#fill(bucket, count);
    this.#sum += other.#sum;
    this.min = Math.min(this.min, other.min);
    this.max = Math.max(this.max, other.max);
  }

  /** By nearest rank. It is never below the true figure, and at most 1% above it. */
  percentile(percent: number): number {
    let toGo = Math.ceil((percent * this.count) / 100);
    for (const [bucket, count] of [...this.#buckets].sort(([a], [b]) => a - b)) {
      toGo -= count;
      if (toGo <= 0) return Math.min(this.max, startOf(bucket + 1));
    }
    return 0;
  }

  /** From the shortest time to the longest, empty bins included. */
  bins(most: number): LatencyBin[] {
    if (this.count === 0) return [];
    const first = bucketOf(this.min);
    const span = bucketOf(this.max) - first + 1;
    const width = Math.ceil(span / most);
    const counts = new Array<number>(Math.ceil(span / width)).fill(0);
    for (const [bucket, count] of this.#buckets) {
      const index = Math.floor((bucket - first) / width);
      counts[index] = (counts[index] ?? 0) + count;
    }
    const edge = (index: number): number => roundMicro(startOf(first + index * width));
    return counts.map((calls, index) => ({ fromMs: edge(index), toMs: edge(index + 1), calls }));
  }

  #fill(bucket: number, count: number): void {
    this.#buckets.set(bucket, (this.#buckets.get(bucket) ?? 0) + count);
    this.count += count;
  }
}

function bucketOf(milliseconds: number): number {
  return Math.floor(Math.log10(milliseconds) * BUCKETS_PER_DECADE);
}

function startOf(bucket: number): number {
  return 10 ** (bucket / BUCKETS_PER_DECADE);
}

export function roundMicro(milliseconds: number): number {
  return Math.round(milliseconds * 1000) / 1000;
}

import { performance as nodePerformance } from "node:perf_hooks";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { caveatsOn } from "./caveats.js";
import { figuresOf, measure } from "./measure.js";
import { planOf } from "./options.js";

// Only a simulated clock lets a test say what a latency must be.
beforeEach(() => {
  vi.useFakeTimers();
  nodePerformance.eventLoopUtilization = () => ({ idle: 1, active: 0, utilization: 0 });
});
afterEach(() => vi.useRealTimers());

/** Ten seconds against a server that takes 5 ms, but answers nothing from second 4 to second 6. */
async function withStall(options) {
  const startedAt = performance.now();
  const caller = async () => {
    const now = performance.now() - startedAt;
    const durationMs = now >= 4000 && now < 6000 ? 6000 - now : 5;
    await new Promise((resolve) => setTimeout(resolve, durationMs));
    return { operation: 0, durationMs };
  };
  const workload = { connection: { log: { mark: 0 } }, operations: [{ name: "a" }], newCaller: () => caller };
  const measuring = measure("a", workload, planOf({ ...options, warmUp: { calls: 0 } }), {});
  await vi.advanceTimersByTimeAsync(11_000);
  const measurement = await measuring;
  const load = { ...options, ...figuresOf(measurement) };
  return { load, rules: (changed = {}) => caveatsOn(measurement, { ...load, ...changed }).map(({ rule }) => rule) };
}

test("by concurrency a stall is one slow call", async () => {
  const { load } = await withStall({});
  expect(load).toMatchObject({ calls: 1601, maxMs: 2000, durationMs: 10_000 });
  expect(load.p99Ms).toBeCloseTo(5, 0);
});

test("at a rate a stall is charged for every call that was due, with room to send them or without", async () => {
  for (const concurrency of [1000, 1]) {
    const { load, rules } = await withStall({ rate: 50, concurrency });
    expect(load).toMatchObject({ calls: 500, errors: 0 });
    expect(load.throughput).toBeCloseTo(50, 1);
    expect(load.p50Ms).toBeCloseTo(5, 0);
    expect(load.p90Ms).toBeGreaterThan(990);
    expect(load.p99Ms).toBeGreaterThan(1880);
    expect(rules()).toEqual(concurrency === 1 ? ["load/held-back"] : []);
  }
});

test("a generator that is always at work, or late, says so", async () => {
  const { rules } = await withStall({ rate: 50 });
  expect(rules({ generator: { busy: 0.95 } })).toEqual(["load/generator-bound"]);
  expect(rules({ generator: { busy: 0.5, lateMs: 400 } })).toEqual(["load/generator-bound"]);
  expect(rules({ generator: { busy: 0.5, lateMs: 20 } })).toEqual([]);
});

import { expect, test } from "vitest";
import { Histogram } from "./histogram.js";
import { Timeline } from "./tally.js";

test("a percentile is never below the exact one, and at most 1% above", () => {
  const times = Array.from({ length: 5000 }, (_, index) => 0.01 * 1.003 ** ((index * 7919) % 5000));
  const histogram = new Histogram();
  for (const time of times) histogram.record(time);
  times.sort((a, b) => a - b);
  for (let percent = 1; percent <= 100; percent++) {
    const ratio = histogram.percentile(percent) / times[percent * 50 - 1];
    expect(ratio).toBeGreaterThanOrEqual(1);
    expect(ratio).toBeLessThan(1.01);
  }
});

test("a day's timeline is no longer than a minute's, and loses no call", () => {
  const timeline = new Timeline();
  for (let second = 0; second < 86_400; second++) timeline.at(second * 1000).record(5, second % 10 === 0);
  const intervals = timeline.intervals(86_400_000);
  expect(intervals.length).toBeLessThanOrEqual(120);
  expect(intervals.reduce((sum, { calls }) => sum + calls, 0)).toBe(86_400);
  for (const { throughput } of intervals) expect(throughput).toBeCloseTo(0.9, 1);
});

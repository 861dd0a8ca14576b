import { jsonEqual } from "../../base/json/equal.js";
import type { Finding, Rule } from "../../base/report/finding.js";
import { formatCount, formatLatency, type Load } from "../../base/report/load.js";
import { fillMasks } from "../../base/secrets/stored-masks.js";
import { type PreviousRun, whyNotComparable } from "./earlier.js";
import type { Measurement } from "./measure.js";
import { someOf } from "./test-results.js";

const CATALOGUE = {
  "load/generator-bound": {
    level: "warning",
    help: "The server may be faster than these figures. Use a quieter or faster machine, or several runs side by side.",
  },
  "load/warm-up-errors": { level: "warning", help: "To count them, add --warmup 0." },
  "load/unlike-runs": { level: "warning", help: "Run both in the same way for a comparison that means something." },
  "load/held-back": {
    level: "note",
    help: "Their wait is part of their latency. If the server can handle more concurrent calls, raise --concurrency.",
  },
  "load/unmarked": {
    level: "note",
    help: "Put {{mark}} in an argument that the result repeats. Each call then has its own text there.",
  },
  "load/few-calls": { level: "note", help: "Raise --calls or --duration." },
} as const;

export const LOAD_RULES: Rule[] = Object.entries(CATALOGUE).map(([id, rule]) => ({ id, ...rule }));

const MOST_BUSY = 0.9;
// A delay below this is timer jitter, and one below a tenth of the p99 hardly changes it.
const NOTICEABLY_LATE_MS = 5;
// In a shorter run, JIT compilation keeps us busy whatever the server does.
const SHORTEST_TELLING_MS = 250;
const CALLS_FOR_P99 = 100;

/** What a reader has to know before trusting the figures. */
export function caveatsOn(
  { warmUp, measured, loss }: Measurement,
  load: Load,
  earlier: PreviousRun | undefined,
): Finding[] {
  const { marks } = measured.workload;
  const [firstFailure] = warmUp.operations.flatMap(({ failures }) => [...failures.values()]);
  const messages: Record<keyof typeof CATALOGUE, string | false | undefined> = {
    "load/generator-bound": whyBound(load),
    "load/warm-up-errors":
      firstFailure &&
      load.errors === 0 &&
      !loss &&
      `In the warm-up, ${someOf(warmUp.errors, warmUp.calls)} failed. The first: ${firstFailure.first.message}`,
    "load/unlike-runs":
      earlier &&
      (whyNotComparable(earlier, load) ??
        (!jsonEqual(fillMasks(earlier.arguments ?? {}, load.arguments), load.arguments ?? {}) &&
          `${earlier.figures.file} measured calls with other arguments.`)),
    "load/held-back":
      measured.held > 0 &&
      `${someOf(measured.held, load.calls)} had to wait, with ${formatCount(load.concurrency)} already under way.`,
    "load/unmarked":
      (marks ? !marks.isEchoed : load.connections !== undefined && load.arguments !== undefined) &&
      "No result showed which call it was for, so one that reached the wrong caller would have passed.",
    "load/few-calls":
      load.calls > 0 && load.calls < CALLS_FOR_P99 && `With under ${CALLS_FOR_P99} calls, p99 is just the slowest one.`,
  };
  return Object.entries(CATALOGUE).flatMap(([rule, { level, help }]) => {
    const message = messages[rule as keyof typeof CATALOGUE];
    return message ? { rule, level, message, help, count: 1 } : [];
  });
}

function whyBound({ generator: { busy, lateMs = 0 }, durationMs, p99Ms }: Load): string | undefined {
  if (busy > MOST_BUSY && durationMs >= SHORTEST_TELLING_MS)
    return `The load generator was the bottleneck: it was at work for ${Math.round(100 * busy)}% of the time.`;
  if (lateMs > NOTICEABLY_LATE_MS && lateMs > p99Ms / 10)
    return `The load generator fell behind: one call in a hundred was sent ${formatLatency(lateMs)} late or more, which is part of its latency.`;
  return undefined;
}

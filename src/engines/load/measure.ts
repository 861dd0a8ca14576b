import type { ProgressEvent } from "../../base/report/events.js";
import type { Load, LoadSetting } from "../../base/report/load.js";
import type { Problem } from "../../base/report/problem.js";
import { drive } from "./drive.js";
import { roundMicro } from "./histogram.js";
import type { Bound, LoadOptions, Plan } from "./options.js";
import { Phase } from "./phase.js";
import type { Workload } from "./workload.js";

export interface Measurement {
  warmUp: Phase;
  measured: Phase;
  /** Why the connection was lost, if it was. */
  loss?: Problem;
}

const PROGRESS_EVERY_MS = 200;
const MOST_BINS = 48;

/** The warm-up, and when all its calls have ended, the run. */
export async function measure(
  name: string,
  workload: Workload,
  plan: Plan,
  options: LoadOptions,
): Promise<Measurement> {
  const callers = Array.from({ length: plan.connections }, () => workload.newCaller());
  const run = async (bound: Bound): Promise<Phase> => {
    const phase = new Phase(workload, options.signal);
    const tell = (): void => options.onEvent?.(progressOf(name, phase, bound, bound === plan.warmUp));
    const ticker = setInterval(tell, PROGRESS_EVERY_MS);
    await drive(phase, callers, plan, bound).finally(() => clearInterval(ticker));
    return phase;
  };
  return { warmUp: await run(plan.warmUp), measured: await run(plan.measured), loss: workload.connection.ended };
}

function progressOf(testId: string, phase: Phase, bound: Bound, isWarmUp: boolean): ProgressEvent {
  const { calls, errors, elapsedMs } = phase;
  const share = Math.max(bound.calls ? calls / bound.calls : 0, bound.durationMs ? elapsedMs / bound.durationMs : 0);
  const { throughput, p99Ms } = phase.timeline.recent(elapsedMs);
  const done = Math.min(100, Math.floor(100 * share));
  return { type: "progress", testId, done, total: 100, load: { isWarmUp, calls, errors, throughput, p99Ms } };
}

type Measured = Omit<Load, keyof LoadSetting | "startupMs" | "earlier">;

export function figuresOf({ warmUp, measured }: Measurement): Measured {
  const { workload, timeline, durationMs, lateness, unsent, busy } = measured;
  const { total } = timeline;
  const kinds = new Map(unsent > 0 ? [["overdue", unsent]] : []);
  for (const { failures } of measured.operations)
    for (const [kind, { count }] of failures) kinds.set(kind, (kinds.get(kind) ?? 0) + count);
  return {
    arguments: workload.arguments,
    durationMs: roundMicro(durationMs),
    ...total.figures(durationMs),
    warmUp: { calls: warmUp.calls, errors: warmUp.errors },
    errorKinds: Array.from(kinds, ([kind, count]) => ({ kind, count })).sort((a, b) => b.count - a.count),
    operations: workload.operations.flatMap(({ name }, index) => {
      const figures = measured.operations[index]?.tally.figures(durationMs);
      return figures?.calls ? { name, ...figures } : [];
    }),
    histogram: total.times.bins(MOST_BINS),
    timeline: timeline.intervals(durationMs),
    generator: {
      busy: Math.round(100 * busy) / 100,
      lateMs: lateness.count > 0 ? roundMicro(lateness.percentile(99)) : undefined,
    },
  };
}

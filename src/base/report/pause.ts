import { setImmediate as nextTurn } from "node:timers/promises";
import { Problem } from "./problem.js";

const SLICE_MS = 50;

/**
 * Runs a long computation to its end. Where it yields, the event loop gets a turn now and then, without which neither
 * Ctrl-C nor a face's Stop would be heard.
 */
export async function runPausing<T>(work: Iterator<void, T>, signal?: AbortSignal): Promise<T> {
  for (let pausedAt = performance.now(); ; ) {
    const step = work.next();
    if (step.done) return step.value;
    if (performance.now() - pausedAt < SLICE_MS) continue;
    await nextTurn();
    if (signal?.aborted) throw new Problem({ code: "cancelled", message: "Interrupted." });
    pausedAt = performance.now();
  }
}

export function runAtOnce<T>(work: Iterator<void, T>): T {
  for (;;) {
    const step = work.next();
    if (step.done) return step.value;
  }
}

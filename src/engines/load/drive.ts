import { setImmediate as nextTurn } from "node:timers/promises";
import type { Bound, Pace } from "./options.js";
import type { Phase } from "./phase.js";
import type { Caller } from "./workload.js";

const { POSITIVE_INFINITY: NEVER } = Number;
// Timers are imprecise. Waiting for the exact moment would add their error to every call, or need a busy loop.
const EARLY_MS = 2;
const LONGEST_SLEEP_MS = 100;
// Lets a call that is briefly delayed at the end of the run still be sent.
const GRACE_MS = 1000;

/** Makes the calls of one phase, and resolves when the last has ended. `callers` are idle, and reused by the next. */
export async function drive(phase: Phase, callers: Caller[], { concurrency, rate }: Pace, bound: Bound): Promise<void> {
  if (rate === undefined) await byConcurrency(phase, callers, concurrency, bound);
  else await atRate(phase, callers, concurrency, rate, bound);
  phase.end();
}

/** Each caller makes its next call when its last has ended. */
async function byConcurrency(phase: Phase, callers: Caller[], concurrency: number, bound: Bound): Promise<void> {
  const { calls = NEVER, durationMs = NEVER } = bound;
  while (callers.length < concurrency) callers.push(phase.workload.newCaller());
  let started = 0;
  const keepCalling = async (caller: Caller): Promise<void> => {
    while (started < calls && phase.lastEndMs < durationMs && !phase.isStopped) {
      started++;
      const sample = await caller();
      phase.record(sample);
      // A call that fails before it is sent never yields, and a loop of those would block Ctrl-C.
      if (sample.failure) await nextTurn();
    }
  };
  await Promise.all(callers.map(keepCalling));
}

/**
 * Calls are scheduled at even intervals, and a late one is timed from when it was due. A server that stalls is then
 * charged for every call that it delayed, which avoids coordinated omission.
 */
function atRate(phase: Phase, callers: Caller[], mostOpen: number, rate: number, bound: Bound): Promise<void> {
  const { calls = NEVER, durationMs = NEVER } = bound;
  const total = Math.min(calls, Math.ceil((durationMs * rate) / 1000));
  const dueMs = (call: number): number => (call * 1000) / rate;
  let [sent, open] = [0, 0];
  /** Calls due before this moment were delayed by the concurrency limit, not by the load generator. */
  let fullUntilMs = -1;
  let timer: NodeJS.Timeout | undefined;

  return new Promise((resolve, reject) => {
    async function send(waitedMs: number): Promise<void> {
      // The one that has been idle longest, so that every connection gets its share.
      const caller = callers.shift() ?? phase.workload.newCaller();
      const sample = await caller();
      phase.record(sample, waitedMs);
      if (sample.failure) await nextTurn();
      callers.push(caller);
      if (open-- === mostOpen) fullUntilMs = phase.elapsedMs;
      sendDue();
    }

    function sendDue(): void {
      const isOver = phase.isStopped || phase.elapsedMs > durationMs + GRACE_MS;
      // Read the clock once, so that a rate we cannot sustain does not stop us from reading answers.
      const until = phase.elapsedMs + EARLY_MS;
      for (; !isOver && sent < total && open < mostOpen && dueMs(sent) <= until; sent++) {
        const waitedMs = Math.max(0, phase.elapsedMs - dueMs(sent));
        if (dueMs(sent) < fullUntilMs) phase.held++;
        else phase.lateness.record(waitedMs);
        open++;
        send(waitedMs).catch(reject);
      }
      // Wait out the last call's interval too, or a short run would seem faster than the rate.
      const hasMore = !isOver && (sent < total || until < Math.min(dueMs(total), durationMs));
      if (hasMore && open < mostOpen) wakeIn(Math.min(dueMs(sent), durationMs) - phase.elapsedMs - EARLY_MS / 2);
      if (hasMore || open > 0) return;
      clearTimeout(timer);
      const endMs = phase.elapsedMs;
      if (sent < total && !phase.isStopped) phase.recordUnsent(total - sent, (later) => endMs - dueMs(sent + later));
      resolve();
    }

    function wakeIn(milliseconds: number): void {
      timer ??= setTimeout(
        () => {
          timer = undefined;
          sendDue();
        },
        Math.max(1, Math.min(milliseconds, LONGEST_SLEEP_MS)),
      );
    }

    sendDue();
  });
}

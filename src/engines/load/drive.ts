import { setImmediate as nextTurn } from "node:timers/promises";
import type { Bound, Pace } from "./options.js";
import type { Phase } from "./phase.js";
import type { Caller } from "./workload.js";

const { POSITIVE_INFINITY: NEVER } = Number;
// A timer is only so exact. Waiting for the very moment would add its error to every call, or burn a processor.
const EARLY_MS = 2;
const LONGEST_SLEEP_MS = 100;
// So that a call which is held back for a moment as the time runs out does not count as never sent.
const GRACE_MS = 1000;

/** Makes the calls of one phase, and resolves when the last has ended. `callers` are the idle ones, and stay for the next. */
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
      // A call that fails before it is sent waits for nothing, and a loop of those would shut out Ctrl-C.
      if (sample.failure) await nextTurn();
    }
  };
  await Promise.all(callers.map(keepCalling));
}

/**
 * Calls are due at even intervals, and one that is sent late is timed from when it was due. So a server that stalls
 * is charged for all the calls that it kept waiting, not only for those that it held.
 */
function atRate(phase: Phase, callers: Caller[], mostOpen: number, rate: number, bound: Bound): Promise<void> {
  const { calls = NEVER, durationMs = NEVER } = bound;
  const total = Math.min(calls, Math.ceil((durationMs * rate) / 1000));
  const dueMs = (call: number): number => (call * 1000) / rate;
  let [sent, open] = [0, 0];
  /** Calls that were due before this moment waited for room, and not for us. */
  let fullUntilMs = -1;
  let timer: NodeJS.Timeout | undefined;

  return new Promise((resolve, reject) => {
    async function send(waitedMs: number): Promise<void> {
      const caller = callers.pop() ?? phase.workload.newCaller();
      const sample = await caller();
      phase.record(sample, waitedMs);
      if (sample.failure) await nextTurn();
      callers.push(caller);
      if (open-- === mostOpen) fullUntilMs = phase.elapsedMs;
      sendDue();
    }

    function sendDue(): void {
      const isOver = phase.isStopped || phase.elapsedMs > durationMs + GRACE_MS;
      // The clock is read once, so that a rate beyond our own cannot keep us from reading answers.
      const until = phase.elapsedMs + EARLY_MS;
      for (; !isOver && sent < total && open < mostOpen && dueMs(sent) <= until; sent++) {
        const waitedMs = Math.max(0, phase.elapsedMs - dueMs(sent));
        if (dueMs(sent) < fullUntilMs) phase.held++;
        else phase.lateness.record(waitedMs);
        open++;
        send(waitedMs).catch(reject);
      }
      // The last call has its interval too, or few calls would seem to come faster than the rate.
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

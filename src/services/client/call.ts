import type { JsonObject } from "../../base/json/value.js";
import { advice } from "../../base/report/advice.js";
import { Problem } from "../../base/report/problem.js";
import { formatDuration } from "../../base/text/escape.js";
import { LONGEST_TIMER_MS } from "../../wire/transport/timers.js";

export interface Timeouts {
  /** The longest time without a response. Each progress notification for this call resets it. */
  timeoutMs: number;
  /** The longest that the call may take, progress or not. */
  maxTimeMs: number;
}

export interface CallOptions extends Partial<Timeouts> {
  /** Cancels the call, in the way that the transport requires. */
  signal?: AbortSignal;
  onProgress?: (progress: JsonObject) => void;
  /** Added to the `_meta` of a call, a read or a prompt. */
  meta?: JsonObject;
  /** Masks the arguments that the tool's schema marks as passwords. Not for generated ones, which are evidence. */
  masksMarked?: boolean;
}

/** The timeout and cancellation of one user-level call, which may take several requests. */
export class Call {
  /** Why the call was aborted, once it has been. */
  failure: Problem | undefined;
  /** Set by whatever the call is waiting for. */
  onAbandon: ((failure: Problem) => void) | undefined;
  #startedAt = performance.now();
  readonly #peers: Set<Call> | undefined;
  #timer: NodeJS.Timeout | undefined;
  #pauses = 0;
  #pausedAt = 0;
  #hasEnded = false;

  constructor(
    readonly what: string,
    private readonly timeouts: Timeouts,
    signal?: AbortSignal,
  ) {
    this.#peers = signal && callsUnder(signal).add(this);
    this.touch();
    if (signal?.aborted) this.cancel();
  }

  /** Resets the idle timeout. `restMs` is extra time that we ourselves intend to wait. */
  touch(restMs = 0): void {
    if (this.#hasEnded || this.#pauses > 0) return;
    const { timeoutMs, maxTimeMs } = this.timeouts;
    const remaining = maxTimeMs - (performance.now() - this.#startedAt);
    const isLast = maxTimeMs !== timeoutMs && remaining < timeoutMs + restMs;
    this.stopClock();
    this.#timer = setTimeout(
      () => this.#abandon(isLast ? overran(this.what, maxTimeMs) : silence(this.what, timeoutMs)),
      Math.max(0, Math.min(timeoutMs + restMs, remaining, LONGEST_TIMER_MS)),
    );
  }

  sleep(milliseconds: number): Promise<void> {
    this.touch(milliseconds);
    return new Promise((resolve, reject) => {
      if (this.failure) return reject(this.failure);
      const timer = setTimeout(resolve, Math.min(milliseconds, LONGEST_TIMER_MS));
      this.onAbandon = (failure) => {
        clearTimeout(timer);
        reject(failure);
      };
    });
  }

  /** Runs work that is not the server's, such as a sign-in, with the timeout paused. */
  async withClockPaused<T>(work: (signal: AbortSignal) => Promise<T>): Promise<T> {
    if (this.failure) throw this.failure;
    const [resume, abandoned] = [this.pause(), new AbortController()];
    this.onAbandon = () => abandoned.abort();
    try {
      return await work(abandoned.signal);
    } finally {
      this.onAbandon = undefined;
      resume();
    }
  }

  /** Stops the clock until the function that it returns is called. Pauses may overlap. */
  pause(): () => void {
    if (this.#pauses++ === 0) this.#pausedAt = performance.now();
    this.stopClock();
    return () => {
      if (--this.#pauses > 0) return;
      this.#startedAt += performance.now() - this.#pausedAt;
      this.touch();
    };
  }

  cancel(): void {
    this.#abandon(new Problem({ code: "cancelled", message: `${this.what} was cancelled.` }));
  }

  stopClock(): void {
    clearTimeout(this.#timer);
  }

  end(): void {
    this.#hasEnded = true;
    this.stopClock();
    this.#peers?.delete(this);
  }

  #abandon(failure: Problem): void {
    if (this.failure) return;
    this.failure = failure;
    this.end();
    this.onAbandon?.(failure);
  }
}

const callsBySignal = new WeakMap<AbortSignal, Set<Call>>();

/** One listener serves all calls of a signal: Node warns of more than ten, and takes longer to add each. */
function callsUnder(signal: AbortSignal): Set<Call> {
  const known = callsBySignal.get(signal);
  if (known) return known;
  const calls = new Set<Call>();
  callsBySignal.set(signal, calls);
  signal.addEventListener("abort", () => {
    for (const call of [...calls]) call.cancel();
  });
  return calls;
}

function silence(what: string, timeoutMs: number): Problem {
  return new Problem({
    code: "timeout",
    message: `${what} timed out: no answer came within ${formatDuration(timeoutMs)}.`,
    help: advice`If it needs longer, raise {timeout}, or have the server report progress.`,
  });
}

function overran(what: string, maxTimeMs: number): Problem {
  return new Problem({
    code: "timeout",
    message: `${what} timed out: it had not finished after ${formatDuration(maxTimeMs)}.`,
    help: advice`If it needs longer, raise {maxTime}.`,
  });
}

import { isProblem, type ProblemData, problemOf } from "../../../base/report/problem.js";
import { formatDuration } from "../../../base/text/escape.js";
import { HttpFailure } from "../../../services/client/answers.js";
import type { Connection } from "../../../services/client/connection.js";
import type { TrafficEntry } from "../../../wire/trace/events.js";

export const QUIET_MS = 10_000;
export const PATIENCE_MS = 5000;
// A long timeout, so that a busy server is not sent one ping after another.
const PING_TIMEOUT_MS = 60_000;
/** What a proxy answers when nothing is behind it. */
const GONE_STATUSES = [502, 503, 504];

export interface LivenessListener {
  beforePing(): void;
  /** The server may be in trouble, but the connection is kept. Called without a problem when it recovers. */
  doubt(problem: ProblemData | undefined): void;
  lost(problem: ProblemData): void;
}

/** Finds out when a server is gone. It pings only after a quiet spell, or when an HTTP exchange broke. */
export class Liveness {
  readonly #ownExchanges = new Set<number>();
  #quiet: NodeJS.Timeout | undefined;
  #patience: NodeJS.Timeout | undefined;
  #pendingCheck: Promise<ProblemData | undefined> | undefined;
  #isSilent = false;

  constructor(
    private readonly connection: Connection,
    private readonly listener: LivenessListener,
  ) {
    connection.log.listen((entry) => connection.ended || this.#see(entry));
    connection.onEnd(({ data }) => {
      clearTimeout(this.#quiet);
      clearTimeout(this.#patience);
      listener.lost(data);
    });
    this.#awaitQuiet();
  }

  /** Pings now. Resolves with what is wrong, if anything is. */
  check(): Promise<ProblemData | undefined> {
    this.#pendingCheck ??= new Promise((resolve) => {
      this.#patience = setTimeout(() => resolve(this.#reportSilence()), PATIENCE_MS);
      this.listener.beforePing();
      void this.connection
        .ping({ timeoutMs: PING_TIMEOUT_MS })
        .catch((error: unknown) => error)
        .then((failure) => resolve(this.#judge(failure)));
    });
    return this.#pendingCheck;
  }

  #judge(failure: unknown): ProblemData | undefined {
    this.#pendingCheck = undefined;
    this.#isSilent = false;
    clearTimeout(this.#patience);
    clearTimeout(this.#quiet);
    if (this.connection.ended) return this.connection.ended.data;
    // An error is an answer too, and the wire rules say whether it is a fault.
    const problem = failure === undefined || isProblem(failure, "rpc-error") ? undefined : problemOf(failure);
    if (problem && isGone(failure)) this.listener.lost(problem);
    else this.listener.doubt(problem);
    // Another ping would ask again for the sign-in that was just refused.
    if (problem?.code !== "auth") this.#awaitQuiet();
    return problem;
  }

  #reportSilence(): ProblemData {
    const problem: ProblemData = {
      code: "timeout",
      message: `The server has left a ping unanswered for more than ${formatDuration(PATIENCE_MS)}.`,
      help: "It may be busy, paused in a debugger, or hung.",
    };
    this.#isSilent = true;
    this.listener.doubt(problem);
    return problem;
  }

  #see(entry: TrafficEntry): void {
    if (entry.kind === "http-request" && this.#pendingCheck) this.#ownExchanges.add(entry.exchange);
    // A refusal starts a sign-in, and waiting for the user does not count as the server's silence.
    else if (entry.kind === "http-response" && [401, 403].includes(entry.status)) clearTimeout(this.#patience);
    else if (entry.kind === "frame" && entry.from === "server") this.#heard();
    else if (entry.kind === "http-end" && !this.#ownExchanges.delete(entry.exchange) && entry.error)
      queueMicrotask(() => void this.check());
  }

  #heard(): void {
    if (this.#isSilent) this.listener.doubt(undefined);
    this.#isSilent = false;
    this.#awaitQuiet();
  }

  #awaitQuiet(): void {
    clearTimeout(this.#quiet);
    if (!this.connection.ended) this.#quiet = setTimeout(() => void this.check(), QUIET_MS);
  }
}

function isGone(failure: unknown): boolean {
  return isProblem(failure, "network") || (failure instanceof HttpFailure && GONE_STATUSES.includes(failure.status));
}

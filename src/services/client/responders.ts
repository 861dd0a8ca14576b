import type { JsonObject } from "../../base/json/value.js";
import { messageOf } from "../../base/report/problem.js";
import { ERROR_CODES, type ServerMessage } from "../../wire/protocol/messages.js";
import type { Call } from "./call.js";
import type { Reply } from "./fixtures.js";

/** Answers a server's request, however long that takes. The signal fires when the answer is no longer wanted. */
export type Responder = (params: JsonObject, signal: AbortSignal) => Promise<Reply>;

/** Each declares its own capability. A fixture for the same request overrides it. */
export interface Responders {
  sampling?: Responder;
  elicitation?: Responder;
}

interface PendingQuestion {
  /** The id of the server's request, if it came as one. */
  id?: unknown;
  /** The calls that may be waiting for the answer. */
  calls: Set<Call>;
  withdrawal: AbortController;
}

/** The requests that responders are working on. Meanwhile the timeouts of the calls that wait for them are paused. */
export class PendingQuestions {
  readonly #open = new Set<PendingQuestion>();

  /** Resolves with nothing if no answer should be sent, and with an error if all of `calls` were aborted. */
  async put(responder: Responder, params: JsonObject, calls: Iterable<Call>, id?: unknown): Promise<Reply | undefined> {
    const pendingQuestion: PendingQuestion = { id, calls: new Set(calls), withdrawal: new AbortController() };
    const { signal } = pendingQuestion.withdrawal;
    const resumes = [...pendingQuestion.calls].map((call) => call.pause());
    const withdrawn = new Promise<Reply | undefined>((resolve) => {
      signal.addEventListener("abort", () => resolve(signal.reason === GIVEN_UP ? failure(GIVEN_UP) : undefined));
    });
    this.#open.add(pendingQuestion);
    try {
      return await Promise.race([withdrawn, responder(params, signal)]);
    } catch (error) {
      return failure(messageOf(error));
    } finally {
      this.#open.delete(pendingQuestion);
      for (const resume of resumes) resume();
    }
  }

  /** Before 2026-07-28 a request does not say which call it serves, so it stays open until all of them have ended. */
  callEnded(call: Call, hasFailed: boolean): void {
    for (const { calls, withdrawal } of this.#open) {
      if (calls.delete(call) && calls.size === 0 && hasFailed) withdrawal.abort(GIVEN_UP);
    }
  }

  notified({ method, params }: ServerMessage): void {
    if (method !== "notifications/cancelled") return;
    for (const { id, withdrawal } of this.#open) if (id !== undefined && id === params.requestId) withdrawal.abort();
  }

  close(): void {
    for (const { withdrawal } of this.#open) withdrawal.abort();
  }
}

const GIVEN_UP = "The call that this request belongs to has ended.";

function failure(message: string): Reply {
  return { error: { code: ERROR_CODES.internal, message } };
}

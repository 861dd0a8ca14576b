import { isNumber, isObject, type Json, valueAt } from "../../../../base/json/value.js";
import { RecentMap } from "../../../../base/util/recent-map.js";
import { type IdKey, keyOf } from "../../open-requests.js";
import type { Check, Exchange, Request } from "../context.js";
import type { Conversation } from "../conversation.js";
import type { Judge } from "../judge.js";
import { finalResultOf } from "./results.js";

const MOST_ACTIVE = 10_000;
const MOST_FINISHED = 1000;

export function progressTokenOf({ params }: Request): Json | undefined {
  return isObject(params._meta) ? params._meta.progressToken : undefined;
}

export function progressRules(judge: Judge, conversation: Conversation): Check {
  const active = new RecentMap<IdKey, { request: Request; last?: number }>(MOST_ACTIVE);
  const finished = new RecentMap<IdKey, { method: string; seq: number; stream?: Exchange["seq"] }>(MOST_FINISHED);

  return {
    clientRequest(request) {
      const token = progressTokenOf(request);
      if (token !== undefined) active.set(keyOf(token), { request });
    },

    answer(answer) {
      const { request, body, frame, exchange } = answer;
      const token = progressTokenOf(request);
      if (token === undefined) return;
      // A task goes on reporting under the token of the request that began it.
      if (isObject(body.result) && !finalResultOf(answer) && body.result.resultType !== "input_required") return;
      const key = keyOf(token);
      if (active.get(key)?.last !== undefined) judge.rule("progress/stops-at-completion", answer);
      active.delete(key);
      finished.set(key, { method: request.method, seq: frame.seq, stream: exchange?.seq });
    },

    notification(notification) {
      if (notification.method !== "notifications/progress") return;
      const { progress } = notification.params;
      const token = valueAt(notification.params, "progressToken");
      const key = keyOf(token);
      const state = active.get(key);
      const over = state ? undefined : finished.get(key);
      if (over) {
        // On another stream it may trail the answer, which must not decide whether this rule was put to the test.
        judge.rule("progress/known-token", notification);
        const isLate = over.stream === notification.exchange?.seq || conversation.isSurelyAfter(over.seq, notification);
        return judge.rule(
          "progress/stops-at-completion",
          notification,
          isLate && `Progress came after the answer to ${over.method}.`,
        );
      }
      if (!state) {
        const has =
          token === undefined ? "no progressToken" : `the token ${judge.show(token)}, which no open request has`;
        return judge.rule(
          "progress/known-token",
          notification,
          !active.hasForgotten && `A progress notification has ${has}.`,
        );
      }
      const { request, last } = state;
      const context = { ...notification, request };
      judge.rule("progress/known-token", context);
      if (notification.request && notification.request !== request) {
        judge.rule("http/stream-related-only", context, "Progress came on the stream of another request.");
      }
      if (!isNumber(progress)) return;
      state.last = Number(progress);
      const stalls = last !== undefined && state.last <= last;
      judge.rule(
        "progress/increasing",
        context,
        stalls && `The progress of ${request.method} went from ${last} to ${progress}.`,
      );
    },
  };
}

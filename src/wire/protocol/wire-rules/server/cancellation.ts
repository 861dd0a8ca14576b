import { valueAt } from "../../../../base/json/value.js";
import { META } from "../../messages.js";
import { keyOf } from "../../open-requests.js";
import type { RuleId } from "../../rules/index.js";
import type { Check, Exchange, Request, RuleContext } from "../context.js";
import type { Conversation } from "../conversation.js";
import type { Judge } from "../judge.js";
import { progressTokenOf } from "./progress.js";

interface Cancellation {
  request: Request;
  /** The log position at which the server received it. Over HTTP that is when it is acknowledged. */
  deliveredAt: number;
  exchange?: Exchange;
}

const MOST_WATCHED = 100;

/** A message in flight during a cancellation is no fault. It is late only once a later request has been answered. */
export function cancellationRules(judge: Judge, conversation: Conversation): Check {
  let watched: Cancellation[] = [];
  const isKnown = ({ deliveredAt }: Cancellation): boolean => conversation.hasCaughtUpWith(deliveredAt);
  const ruleFor = (context: RuleContext): RuleId =>
    judge.applies("cancellation/silent-after-cancel", context)
      ? "cancellation/silent-after-cancel"
      : "cancellation/no-response";

  return {
    clientNotification(method, params, frame) {
      const request = method === "notifications/cancelled" && conversation.open.get(keyOf(params.requestId));
      if (!request) return;
      request.isCancelled = true;
      const exchange = conversation.exchanges.get(frame.exchange);
      watched = [
        ...watched.slice(1 - MOST_WATCHED),
        { request, exchange, deliveredAt: exchange ? Infinity : frame.seq },
      ];
    },

    http(entry, exchange) {
      if (entry.kind !== "http-response" || entry.status >= 300) return;
      for (const each of watched) if (each.exchange === exchange) each.deliveredAt = entry.seq;
    },

    answer(answer) {
      const { request } = answer;
      const cancellation = request.isCancelled && watched.find((each) => each.request === request);
      if (!cancellation) return;
      watched = watched.filter((each) => each !== cancellation);
      if (isKnown(cancellation))
        judge.rule(ruleFor(answer), answer, `${request.method} was answered after it was cancelled.`);
    },

    notification(notification) {
      const { method, params } = notification;
      if (watched.length === 0) return;
      const tag = valueAt(params, "_meta", META.subscriptionId);
      const token = method === "notifications/progress" ? params.progressToken : undefined;
      const about = watched.find(
        ({ request }) =>
          (tag !== undefined && keyOf(tag) === request.key) ||
          (token !== undefined && token === progressTokenOf(request)),
      );
      if (!about || !isKnown(about)) return;
      const fault = `${judge.show(method)} came for ${about.request.method} after that was cancelled.`;
      judge.rule("cancellation/silent-after-cancel", { ...notification, request: about.request }, fault);
    },

    finish() {
      for (const { request } of watched.filter(isKnown)) {
        const context = { revision: conversation.revisionOf(request) };
        if (context.revision) judge.rule(ruleFor(context), context);
      }
    },
  };
}

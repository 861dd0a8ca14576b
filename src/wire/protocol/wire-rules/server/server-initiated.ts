import { RecentMap } from "../../../../base/util/recent-map.js";
import { declares, LISTEN, missingClientCapability } from "../../methods.js";
import { type IdKey, keyOf } from "../../open-requests.js";
import { isInteger } from "../../shapes/shape.js";
import type { Call, Check, RuleContext } from "../context.js";
import type { Conversation } from "../conversation.js";
import type { Judge } from "../judge.js";

const MOST_IDS = 10_000;

/** Rules for what the server initiates: its requests, their cancellation, and notifications about its features. */
export function serverInitiatedRules(judge: Judge, conversation: Conversation): Check {
  const usedIds = new RecentMap<IdKey, true>(MOST_IDS);
  const listenIds = new RecentMap<IdKey, true>(MOST_IDS);

  function judgeNegotiated(context: RuleContext, fault: string | false): void {
    judge.rule("lifecycle/negotiated-capabilities", context, fault);
    judge.rule("lifecycle/negotiated-capabilities-early", context, fault);
  }

  function idFault({ body: { id }, method }: Call): string | false {
    const request = `The server's request ${judge.show(method)} has the id ${judge.show(id)}`;
    if (typeof id !== "string" && !isInteger(id)) return `${request}, which is neither a string nor an integer.`;
    return conversation.isOneClient && usedIds.get(keyOf(id)) === true && `${request}, which it has used before.`;
  }

  function judgeCancellation(notification: Call): void {
    const { requestId } = notification.params;
    if (requestId === undefined) return;
    const key = keyOf(requestId);
    const cancelled = `The server cancelled the request ${judge.show(requestId)}`;
    // Over HTTP the request may still be in flight on another stream.
    const mayFollow = conversation.transport === "streamable-http" && !notification.request;
    const mayBeOwn = usedIds.get(key) || usedIds.hasForgotten || mayFollow;
    judge.rule("cancellation/server-own-requests", notification, !mayBeOwn && `${cancelled}, which it never made.`);
    const isListen = listenIds.get(key) === true;
    judge.rule("cancellation/server-listen-only", notification, !isListen && `${cancelled}, which is no subscription.`);
  }

  return {
    clientRequest({ method, key }) {
      if (method === LISTEN) listenIds.set(key, true);
    },

    clientNotification(method) {
      if (method === "notifications/initialized") judge.rule("lifecycle/quiet-until-initialized", conversation);
    },

    answer(answer) {
      judge.rule("mrtr/no-server-requests", answer);
    },

    serverRequest(request) {
      const { method, params, body } = request;
      const sent = `The server sent the request ${judge.log.excerpt(method, 80)}`;
      judge.rule("mrtr/no-server-requests", request, `${sent}.`);
      judge.rule("jsonrpc/server-request-id", request, idFault(request));
      usedIds.set(keyOf(body.id), true);
      if (method === "ping") return;
      if (!conversation.isInitialized) {
        judge.rule("lifecycle/quiet-until-initialized", request, `${sent} before notifications/initialized.`);
      }
      const { clientCapabilities } = conversation;
      if (!clientCapabilities) return;
      const missing = missingClientCapability(method, params, clientCapabilities);
      judgeNegotiated(request, missing !== undefined && `${sent}, but the client did not declare "${missing}".`);
    },

    notification(notification) {
      if (notification.method === "notifications/cancelled") return judgeCancellation(notification);
      const [, feature] =
        /^notifications\/(tools|resources|prompts)\/(?:list_changed|updated)$/.exec(notification.method) ?? [];
      const capabilities = feature && conversation.capabilities(notification.revision);
      if (!capabilities) return;
      const fault = `The server sent ${notification.method}, but does not declare "${feature}".`;
      judgeNegotiated(notification, !declares(capabilities, feature) && fault);
    },
  };
}

import { type JsonObject, listAt, objectAt, textAt, valueAt } from "../../../../base/json/value.js";
import { META } from "../../messages.js";
import { LISTEN } from "../../methods.js";
import { keyOf } from "../../open-requests.js";
import { STATELESS } from "../../revisions.js";
import type { Call, Check } from "../context.js";
import type { Conversation, Subscription } from "../conversation.js";
import type { Judge } from "../judge.js";

const ACKNOWLEDGED = "notifications/subscriptions/acknowledged";
const UPDATED = "notifications/resources/updated";

/** Whether a listen request's filter asks for each kind of notification. An update may name a part of a resource. */
const IS_WANTED = new Map<string, (filter: JsonObject) => boolean>([
  ["notifications/tools/list_changed", (filter) => filter.toolsListChanged === true],
  ["notifications/resources/list_changed", (filter) => filter.resourcesListChanged === true],
  ["notifications/prompts/list_changed", (filter) => filter.promptsListChanged === true],
  [UPDATED, (filter) => listAt(filter, "resourceSubscriptions").length > 0],
  ["notifications/progress", () => false],
]);

/** The subscriptions of the stateless revision. */
export function listenRules(judge: Judge, { subscriptions, transport }: Conversation): Check {
  const wants = ({ request }: Subscription, method: string): boolean | undefined =>
    IS_WANTED.get(method)?.(objectAt(request.params, "notifications") ?? {});

  function judgeMember(subscription: Subscription, notification: Call): void {
    const { method, params, frame } = notification;
    const context = { ...notification, request: subscription.request };
    const tag = valueAt(params, "_meta", META.subscriptionId);
    const found = tag === undefined ? "no subscriptionId" : `the subscriptionId ${judge.show(tag)}`;
    const name = judge.show(method);
    const isTagged = keyOf(tag) === subscription.request.key;
    judge.rule("subscriptions/id-tag", context, !isTagged && `${name} has ${found}, not the id of its listen request.`);
    if (subscription.agreedAt === undefined) {
      judge.rule(
        "subscriptions/ack-first",
        context,
        method !== ACKNOWLEDGED && `${name} came before the acknowledgment.`,
      );
    }
    if (method === ACKNOWLEDGED) {
      subscription.agreed = objectAt(params, "notifications");
      subscription.agreedAt = frame.seq;
    }
    const isWanted = wants(subscription, method);
    if (isWanted === undefined) return;
    judge.rule(
      "subscriptions/only-requested",
      context,
      !isWanted && `${name} came on a subscription that did not ask for it.`,
    );
  }

  /** On stdio only the tag identifies the subscription. Without one, assume the subscription that expects it. */
  function ownerOf({ method, params, request }: Call): Subscription | undefined {
    if (transport !== "stdio") return subscriptions.get(request?.key ?? "");
    const tag = valueAt(params, "_meta", META.subscriptionId);
    const tagged = tag === undefined ? undefined : subscriptions.get(keyOf(tag));
    if (tagged) return tagged;
    if (method === ACKNOWLEDGED) return subscriptions.values().find(({ agreedAt }) => agreedAt === undefined);
    return isChange(method) ? subscriptions.values().find((each) => wants(each, method)) : undefined;
  }

  return {
    clientRequest(request) {
      if (request.method === LISTEN) subscriptions.set(request.key, { request });
    },

    notification(notification) {
      const { method, params, revision, request } = notification;
      if (revision !== STATELESS) return;
      if (method === "notifications/cancelled") return subscriptions.delete(keyOf(params.requestId));
      const owner = ownerOf(notification);
      if (owner) return judgeMember(owner, notification);
      if (transport === "stdio") {
        if (isChange(method))
          judge.rule(
            "subscriptions/only-requested",
            notification,
            `${method} came, though no subscription asks for it.`,
          );
      } else if (request && request.method !== LISTEN) {
        judge.rule(
          "http/stream-related-only",
          notification,
          isChange(method) && `${method} came on the stream of ${request.method}.`,
        );
      }
    },

    answer(answer) {
      if (answer.request.method !== LISTEN) return;
      const subscription = subscriptions.get(answer.request.key);
      subscriptions.delete(answer.request.key);
      if (!subscription || answer.body.result === undefined || answer.request.isCancelled) return;
      judge.rule("subscriptions/graceful-close", answer);
      if (subscription.agreedAt === undefined)
        judge.rule("subscriptions/ack-first", answer, `${LISTEN} was answered without an acknowledgment.`);
    },

    http(entry, exchange) {
      const { request } = exchange;
      const subscription = entry.kind === "http-end" && request && subscriptions.get(request.key);
      if (!subscription) return;
      subscriptions.delete(request.key);
      // We may have cut the stream ourselves.
      if (entry.error !== undefined || subscription.agreedAt === undefined) return;
      const fault = `The server ended a subscription's stream without answering ${LISTEN}.`;
      judge.rule("subscriptions/graceful-close", { revision: STATELESS, request, exchange }, fault);
    },
  };
}

function isChange(method: string): boolean {
  return IS_WANTED.has(method) && method !== "notifications/progress";
}

/** The subscriptions of the handshake revisions. Since an update may name a part of a resource, any one will do. */
export function resourceUpdateRules(judge: Judge, conversation: Conversation): Check {
  const subscribed = new Set<string | undefined>();
  let unsubscribedAt = 0;
  return {
    clientRequest({ method, params }) {
      if (method === "resources/subscribe") subscribed.add(textAt(params, "uri"));
    },

    answer({ request, body, frame }) {
      if (request.method !== "resources/unsubscribe" || body.result === undefined) return;
      subscribed.delete(textAt(request.params, "uri"));
      unsubscribedAt = frame.seq;
    },

    notification(notification) {
      if (notification.method !== UPDATED) return;
      const isUnasked = subscribed.size === 0 && conversation.isSurelyAfter(unsubscribedAt, notification);
      const fault = `An update of ${judge.show(notification.params.uri)} came, though nothing is subscribed to.`;
      judge.rule("subscriptions/updated-if-subscribed", notification, isUnasked && fault);
    },
  };
}

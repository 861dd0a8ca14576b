import { missingCapability } from "../../methods.js";
import { keyOf } from "../../open-requests.js";
import { LATEST_HANDSHAKE, STATELESS } from "../../revisions.js";
import type { Check, Sent } from "../context.js";
import type { Conversation } from "../conversation.js";
import type { Judge } from "../judge.js";

/** The order in which a client opens a conversation, and whether it keeps to what was agreed. */
export function clientLifecycleRules(judge: Judge, conversation: Conversation): Check {
  let handshake: "absent" | "asked" | "answered" | "refused" = "absent";
  /** The first request after a handshake that is not confirmed yet. */
  let unconfirmed: Sent | undefined;

  function judgeRequest(method: string, sent: Sent): void {
    const context = { ...sent, revision: sent.revision ?? LATEST_HANDSHAKE };
    const request = `The client sent ${judge.show(method)}`;
    // Over Streamable HTTP the recording may have begun in the middle of a session.
    if (handshake === "absent" && conversation.transport !== "streamable-http") {
      judge.rule("client/initialize-first", context, `${request} before initialize.`);
    }
    if (handshake === "asked") {
      judge.rule("client/waits-for-initialize", context, `${request} before initialize was answered.`);
    }
    if (handshake !== "answered") return;
    judge.rule("client/waits-for-initialize", context);
    if (!conversation.isInitialized) unconfirmed ??= sent;
    const declared = conversation.capabilities(context.revision);
    if (!declared) return;
    const missing = missingCapability(method, declared, context.revision);
    const fault = missing && `${request}, but the server does not declare "${missing}".`;
    judge.rule("client/declared-capabilities", context, fault);
    judge.rule("client/declared-capabilities-early", context, fault);
  }

  return {
    clientMessage(message, sent) {
      if (message.kind === "response" || sent.revision === STATELESS) return;
      const { kind, method, params } = message;
      if (method === "initialize") {
        if (handshake === "absent") judge.rule("client/initialize-first", sent);
        handshake = "asked";
      } else if (method === "notifications/initialized") {
        judge.rule("client/initialized-sent", sent);
        unconfirmed = undefined;
      } else if (method === "notifications/cancelled") {
        const isOfInitialize = conversation.open.get(keyOf(params.requestId))?.method === "initialize";
        judge.rule("client/initialize-not-cancelled", sent, isOfInitialize && "The client cancelled initialize.");
      } else if (kind === "request" && method !== "ping" && method !== "server/discover") judgeRequest(method, sent);
    },

    answer({ request, body }) {
      if (request.method === "initialize") handshake = body.result === undefined ? "refused" : "answered";
    },

    http({ kind }, { request }) {
      if (kind === "http-end" && request?.method === "initialize" && handshake === "asked") handshake = "refused";
    },

    // Over HTTP a request can overtake the confirmation, so it is a fault only if the confirmation never comes.
    finish() {
      if (!unconfirmed || !conversation.hasCaughtUpWith(unconfirmed.frame.seq - 1)) return;
      const fault = "The client went on from the handshake without sending notifications/initialized.";
      judge.rule("client/initialized-sent", unconfirmed, fault);
      unconfirmed = undefined;
    },
  };
}

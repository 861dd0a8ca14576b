import { isObject, type Json, type JsonObject } from "../../../base/json/value.js";
import type { Frame, Stamp } from "../../trace/events.js";
import { type Message, messageIn } from "../messages.js";
import { keyOf } from "../open-requests.js";
import { handshakeRevisionOf, type Revision, STATELESS } from "../revisions.js";
import { isInteger } from "../shapes/shape.js";
import { type Check, type Exchange, namedRevisionIn, type Request } from "./context.js";
import type { Conversation } from "./conversation.js";

interface ClientFrameContext {
  frame: Frame & Stamp;
  exchange: Exchange | undefined;
}

/** Records what the client sent. If it was malformed, the server's answer is not checked. */
export function readClientFrame(
  value: Json | Error,
  sending: ClientFrameContext,
  conversation: Conversation,
  checks: Check[],
): void {
  for (const check of checks) check.clientFrame?.(value, sending.frame);
  const isBatch = Array.isArray(value);
  if (value instanceof Error || isBatch) conversation.malformed++;
  if (value instanceof Error) return;
  const exchange = isBatch ? undefined : sending.exchange;
  for (const body of isBatch ? value : [value]) {
    const message = messageIn(body);
    const isSound = message !== undefined && isWellFormed(message, body as JsonObject);
    if (!isSound) conversation.malformed++;
    if (message) {
      const sent = { body: body as JsonObject, revision: claimedRevision(message, conversation), ...sending };
      for (const check of checks) check.clientMessage?.(message, sent);
    }
    if (message?.kind === "request") {
      const request = requestOf(message, sending, conversation);
      request.isIrregular ||= !isSound;
      if (exchange) exchange.request = request;
      conversation.asked(request);
      for (const check of checks) check.clientRequest?.(request);
    } else if (message?.kind === "notification" && isSound) {
      if (exchange) exchange.notification = message.method;
      conversation.notified = { method: message.method, params: message.params, frame: sending.frame };
      if (message.method === "notifications/initialized") conversation.confirmed();
      for (const check of checks) check.clientNotification?.(message.method, message.params, sending.frame);
    }
  }
}

function claimedRevision(message: Message, { revision }: Conversation): Revision | undefined {
  if (message.kind === "response") return revision;
  if (message.method === "initialize") return handshakeRevisionOf(message.params.protocolVersion);
  return namedRevisionIn(message.params) === STATELESS ? STATELESS : revision;
}

function requestOf(
  { id, method, params }: Message & { kind: "request" },
  { frame, exchange }: ClientFrameContext,
  conversation: Conversation,
): Request {
  const named = namedRevisionIn(params);
  const isStateless = named === STATELESS;
  const namesOneRevision =
    (isStateless || named === undefined) &&
    conversation.agreesWithHeader(isStateless ? STATELESS : conversation.revision, exchange);
  return {
    key: keyOf(id),
    method,
    params,
    frame,
    isStateless,
    isIrregular: method !== "initialize" && !namesOneRevision,
  };
}

function isWellFormed({ kind }: Message, { jsonrpc, id, params, result, error }: JsonObject): boolean {
  if (jsonrpc !== "2.0" || (params !== undefined && !isObject(params))) return false;
  if (kind === "response") return result !== undefined || error !== undefined;
  return kind === "notification" ? id === undefined : typeof id === "string" || isInteger(id);
}

import { NestingError } from "../../../../base/json/codec.js";
import { isObject, type Json, type JsonObject, objectAt, valueAt } from "../../../../base/json/value.js";
import { RecentMap } from "../../../../base/util/recent-map.js";
import type { Frame } from "../../../trace/events.js";
import { META, type Message, messageIn } from "../../messages.js";
import { type IdKey, keyOf } from "../../open-requests.js";
import { STATELESS } from "../../revisions.js";
import { CLIENT_RESULTS, REQUEST_PARAMS } from "../../shapes/from-client.js";
import { isInteger } from "../../shapes/shape.js";
import type { Check, Sent } from "../context.js";
import type { Conversation } from "../conversation.js";
import type { Judge } from "../judge.js";

const MOST_IDS = 10_000;

/** The form of what the client sends, and the ids that tie it to the rest. */
export function clientMessageRules(judge: Judge, conversation: Conversation): Check {
  let usedIds = new RecentMap<IdKey, true>(MOST_IDS);
  const questions = new RecentMap<IdKey, { method: string; isTask: boolean }>(MOST_IDS);

  function frameFault(value: Json | Error, frame: Frame): string | false {
    if (value instanceof Error) return "The client sent what is not a JSON-RPC message.";
    if (frame.unterminated) return "The client sent a message with no newline after it.";
    if (frame.invalidUtf8) return "A message from the client is not valid UTF-8.";
    const { revision = "2025-03-26" } = conversation;
    if (Array.isArray(value) && revision > "2025-03-26") return `The client sent a batch, which ${revision} lacks.`;
    return (Array.isArray(value) ? value : [value]).map(envelopeFault).find(Boolean) ?? false;
  }

  function envelopeFault(body: Json): string | false {
    if (!isObject(body) || !messageIn(body)) return "The client sent JSON that is not a JSON-RPC message.";
    if (body.jsonrpc !== "2.0") return 'A message from the client lacks "jsonrpc": "2.0".';
    const hasOddParams = body.params !== undefined && !isObject(body.params);
    return hasOddParams && `The client sent ${judge.show(body.method)} with "params" that are not an object.`;
  }

  function idFault({ body: { id, method }, revision }: Sent): string | false {
    const request = `The client's request ${judge.show(method)} has`;
    if (typeof id !== "string" && !isInteger(id))
      return `${request} the id ${judge.show(id)}, not a string or an integer.`;
    // Without a session, the requests may be of several clients.
    if (!conversation.isOneClient) return false;
    const twin = conversation.open.get(keyOf(id));
    if (twin && !twin.isCancelled && twin.method !== "server/discover") return `${request} the id of an open request.`;
    return revision !== STATELESS && usedIds.get(keyOf(id)) === true && `${request} an id that it has used before.`;
  }

  function judgeRequest({ method, params }: Message & { kind: "request" | "notification" }, sent: Sent): void {
    // The probe for the other era is not part of the session that follows it.
    if (method === "initialize") usedIds = new RecentMap(MOST_IDS);
    judge.rule("client/request-id", sent, idFault(sent));
    usedIds.set(keyOf(sent.body.id), true);
    const shape = REQUEST_PARAMS.get(method);
    if (shape) {
      judge.rule("client/request-params", sent);
      judge.shape(shape, params, "client/request-params", sent, `the params of ${method}`);
    }
    if (sent.revision !== STATELESS) return;
    const missing = [META.protocolVersion, META.clientCapabilities].find(
      (key) => valueAt(params, "_meta", key) === undefined,
    );
    judge.rule("client/required-meta", sent, missing && `${judge.show(method)} has no "${missing}" in its _meta.`);
  }

  function judgeResponse(sent: Sent): void {
    const { id = null, result, error }: JsonObject = sent.body;
    const question = questions.get(keyOf(id));
    questions.delete(keyOf(id));
    if ((result === undefined) === (error === undefined)) {
      const has = result === undefined ? "neither result nor error" : "both result and error";
      return void judge.rule("client/response-id", sent, `A response from the client has ${has}.`);
    }
    if (!question) {
      const isExcused = (id === null && error !== undefined) || questions.hasForgotten || !conversation.isOneClient;
      const fault = "A response from the client has an id that no open request of the server's has.";
      if (!isExcused) judge.rule("client/response-id", sent, fault);
      return;
    }
    judge.rule("client/response-id", sent);
    const shape = CLIENT_RESULTS.get(question.method);
    if (!shape || result === undefined || (question.isTask && objectAt(result, "task"))) return;
    judge.rule("client/answer-shape", sent);
    judge.shape(shape, result, "client/answer-shape", sent, `the client's answer to ${question.method}`);
  }

  return {
    clientFrame(value, frame) {
      // A blank line is harmless, and a host that is killed may leave half of one.
      const isUnjudgeable = frame.unterminated || frame.text.trim() === "" || value instanceof NestingError;
      if (value instanceof Error && isUnjudgeable) return;
      judge.rule("client/only-messages", { revision: conversation.revision, frame }, frameFault(value, frame));
    },

    clientMessage(message, sent) {
      if (message.kind === "response") judgeResponse(sent);
      else if (sent.body.id !== undefined) judgeRequest(message, sent);
    },

    message({ body: { id, method, params } }) {
      if (id === undefined || typeof method !== "string") return;
      questions.set(keyOf(id), { method, isTask: valueAt(params, "task") !== undefined });
    },
  };
}

import { isObject, type Json, objectAt } from "../../../../base/json/value.js";
import { ERROR_CODES, META, TASKS_EXTENSION } from "../../messages.js";
import { STATELESS } from "../../revisions.js";
import { anyParams, NOTIFICATIONS } from "../../shapes/notifications.js";
import { anyResult } from "../../shapes/results.js";
import { isInteger } from "../../shapes/shape.js";
import type { Answer, Arrival, Call, Check } from "../context.js";
import type { Conversation } from "../conversation.js";
import type { Judge } from "../judge.js";

const DEFINED_CODES: number[] = Object.values(ERROR_CODES);
const RETIRED_CODES = [-32002, -32042];
const FLOAT_ID = /"id"\s*:\s*-?\d+\.0/;

/** What JSON-RPC and the base protocol ask of every message, whatever its method. */
export function envelopeRules(judge: Judge, conversation: Conversation): Check {
  function judgeError(error: Json, arrival: Arrival): void {
    const code = isObject(error) ? error.code : undefined;
    judge.rule("jsonrpc/error-shape", arrival, errorFault(error));
    if (typeof code !== "number") return;
    const used = `The server answered${arrival.request ? ` ${arrival.request.method}` : ""} with the error code ${code}`;
    const isRetired = RETIRED_CODES.includes(code);
    const isUndefined = code <= -32020 && code >= -32099 && !isRetired && !DEFINED_CODES.includes(code);
    const isLegacy = code <= -32000 && code >= -32019 && !isRetired;
    judge.rule("jsonrpc/retired-codes", arrival, isRetired && `${used}, which this revision has withdrawn.`);
    judge.rule("jsonrpc/reserved-codes", arrival, isUndefined && `${used}, which is reserved and has no meaning yet.`);
    judge.rule("jsonrpc/legacy-codes", arrival, isLegacy && `${used}, from the range left to older software.`);
  }

  function errorFault(error: Json): string | false {
    if (!isObject(error)) return `A response's "error" is ${judge.show(error)}, not an object.`;
    if (error.code === undefined) return 'An error has no "code".';
    if (!isInteger(error.code)) return `An error's "code" is ${judge.show(error.code)}, not an integer.`;
    return typeof error.message !== "string" && 'An error has no "message" string.';
  }

  function judgeResultType(type: string, answer: Answer): void {
    const isCore = type === "complete" || type === "input_required";
    const capabilities = conversation.capabilities(answer.revision);
    if (!isCore && !capabilities) return;
    // An extension that we do not know may define any value.
    const isDefinedBy = (extension: string): boolean => extension !== TASKS_EXTENSION || type === "task";
    const isKnown = isCore || Object.keys(objectAt(capabilities, "extensions") ?? {}).some(isDefinedBy);
    judge.rule(
      "jsonrpc/result-type-known",
      answer,
      !isKnown && `The result of ${answer.request.method} has the unknown resultType ${judge.show(type)}.`,
    );
  }

  function judgeParams(call: Call): void {
    judge.shape(anyParams, call.params, "jsonrpc/meta-key-format", call, `the params of ${judge.show(call.method)}`);
  }

  return {
    message(arrival) {
      const { frame, body } = arrival;
      const { result, error } = body;
      judge.rule("jsonrpc/utf8", arrival, frame.invalidUtf8 && "A message is not valid UTF-8.");
      judge.rule("jsonrpc/version-field", arrival, body.jsonrpc !== "2.0" && 'A message lacks "jsonrpc": "2.0".');
      if (result === undefined && error === undefined && typeof body.method === "string") return;
      if ((result === undefined) === (error === undefined)) {
        const has = result === undefined ? "neither result nor error" : "both result and error";
        return judge.rule("jsonrpc/result-xor-error", arrival, `A response has ${has}.`);
      }
      judge.rule("jsonrpc/result-xor-error", arrival);
      if (error !== undefined) return judgeError(error, arrival);
      judge.rule(
        "jsonrpc/result-object",
        arrival,
        !isObject(result) && `A response's "result" is ${judge.show(result)}, not an object.`,
      );
    },

    answer(answer) {
      if (hasFloatId(answer)) {
        const { revision, frame } = answer;
        judge.rule(
          "jsonrpc/id-as-float",
          { revision, frame },
          "A response writes an integer id with a fraction, as in 1.0.",
        );
      }
      const { result } = answer.body;
      if (!isObject(result)) return;
      judge.shape(anyResult, result, "jsonrpc/result-object", answer, `the result of ${answer.request.method}`);
      if (answer.revision !== STATELESS) return;
      if (typeof result.resultType === "string") judgeResultType(result.resultType, answer);
      const isAnonymous = !isObject(result._meta) || result._meta[META.serverInfo] === undefined;
      // One finding for the server, not one for each tool.
      judge.rule(
        "discover/server-info",
        isAnonymous ? { revision: answer.revision, frame: answer.frame } : answer,
        isAnonymous && `A result has no "${META.serverInfo}" in its _meta.`,
      );
    },

    notification(notification) {
      const { method, params, body } = notification;
      judge.rule(
        "jsonrpc/notification-no-id",
        notification,
        body.id !== undefined && `The notification ${judge.show(method)} has an "id".`,
      );
      if (params._meta !== undefined) judgeParams(notification);
      const shape = NOTIFICATIONS.get(method);
      if (shape) judge.shape(shape, params, "jsonrpc/version-field", notification, `the params of ${method}`);
    },

    serverRequest: judgeParams,
  };
}

/** Parsing loses `1.0`. The text may contain other ids as data, so any plain integer spelling of it counts as fine. */
function hasFloatId({ body: { id }, frame, request }: Answer): boolean {
  if (typeof id !== "number" || !FLOAT_ID.test(frame.text) || FLOAT_ID.test(request.frame.text)) return false;
  return Number.isInteger(id) && !new RegExp(`"id"\\s*:\\s*${id}\\s*[,}]`).test(frame.text);
}

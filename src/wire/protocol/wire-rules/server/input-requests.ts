import { entriesOf, type JsonObject, objectAt, type Steps, textAt } from "../../../../base/json/value.js";
import { META, URL_ELICITATION_REQUIRED } from "../../messages.js";
import { declares, missingClientCapability } from "../../methods.js";
import { STATELESS } from "../../revisions.js";
import { elicitationComplete, visitsRequired } from "../../shapes/elicitation.js";
import { INPUT_PARAMS } from "../../shapes/input-required.js";
import type { Arrival, Check } from "../context.js";
import type { Conversation } from "../conversation.js";
import type { Judge } from "../judge.js";

/** The contents of elicitation and sampling requests. Inside a result, their shape is judged with the result's. */
export function inputRequestRules(judge: Judge, conversation: Conversation): Check {
  function judgeContext(arrival: Arrival, declared: JsonObject, root: JsonObject, steps: Steps, subject: string): void {
    if (textAt(root, ...steps, "method") !== "sampling/createMessage") return;
    const place = { root, steps: [...steps, "params", "includeContext"] };
    const asks = ["thisServer", "allServers"].includes(textAt(root, ...place.steps) ?? "");
    if (!asks || declares(declared, "sampling", "context")) return void judge.rule("sampling/context", arrival);
    judge.at("sampling/context", arrival, place, subject, 'needs "sampling.context", which the client did not declare');
  }

  return {
    serverRequest(request) {
      const { method, params, body, revision } = request;
      const declared = conversation.clientCapabilities;
      const shape = INPUT_PARAMS.get(method);
      // A request that should not have been sent at all has its finding already.
      if (!shape || revision === STATELESS || !declared || missingClientCapability(method, params, declared)) return;
      const subject = `the request ${method}`;
      if (method !== "roots/list") judge.shape(shape, body, "jsonrpc/result-object", request, subject);
      judgeContext(request, declared, body, [], subject);
    },

    answer(answer) {
      const { method, params } = answer.request;
      const [result, error] = [objectAt(answer.body, "result"), objectAt(answer.body, "error")];
      if (error?.code === URL_ELICITATION_REQUIRED && answer.revision === "2025-11-25") {
        judge.shape(visitsRequired, error, "elicitation/shape", answer, `the error of ${method}`);
      }
      const questions = answer.revision === STATELESS ? objectAt(result, "inputRequests") : undefined;
      if (!result || !questions) return;
      const declared = objectAt(params, "_meta", META.clientCapabilities) ?? {};
      for (const [key] of entriesOf(questions)) {
        judgeContext(answer, declared, result, ["inputRequests", key], `the result of ${method}`);
      }
    },

    notification(notification) {
      const { method, params } = notification;
      if (method !== "notifications/elicitation/complete") return;
      judge.shape(elicitationComplete, params, "elicitation/shape", notification, method);
    },
  };
}

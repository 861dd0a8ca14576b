import { entriesOf, isObject, type JsonObject, objectAt, textAt } from "../../../../base/json/value.js";
import { META } from "../../messages.js";
import { missingClientCapability, WORK_METHODS } from "../../methods.js";
import { STATELESS } from "../../revisions.js";
import { inputRequired } from "../../shapes/input-required.js";
import { RESULTS } from "../../shapes/results.js";
import type { Answer, Check } from "../context.js";
import type { Judge } from "../judge.js";

/** The result, if it is the outcome of its request: not a question to the client, and not a task. */
export function finalResultOf({ body: { result }, request, revision }: Answer): JsonObject | undefined {
  if (!isObject(result)) return undefined;
  if (revision === STATELESS)
    return typeof result.resultType !== "string" || result.resultType === "complete" ? result : undefined;
  return request.params.task !== undefined && result.task !== undefined ? undefined : result;
}

/** The shape of each method's result, and of a result that asks for input. */
export function resultRules(judge: Judge): Check {
  function judgeQuestions(result: JsonObject, answer: Answer, subject: string): void {
    judge.shape(inputRequired, result, "mrtr/input-or-state", answer, subject);
    const declared = objectAt(answer.request.params, "_meta", META.clientCapabilities) ?? {};
    for (const [key, question] of entriesOf(objectAt(result, "inputRequests") ?? {})) {
      const missing = missingClientCapability(textAt(question, "method"), objectAt(question, "params"), declared);
      const place = { root: result, steps: ["inputRequests", key] };
      if (!missing) judge.rule("mrtr/declared-capabilities", answer);
      else
        judge.at(
          "mrtr/declared-capabilities",
          answer,
          place,
          subject,
          `needs "${missing}", which the client did not declare`,
        );
    }
  }

  return {
    answer(answer) {
      const { method } = answer.request;
      const { result } = answer.body;
      if (!isObject(result)) return;
      const subject = `the result of ${method}`;
      const asksForInput = answer.revision === STATELESS && result.resultType === "input_required";
      if (!WORK_METHODS.has(method)) {
        judge.rule("mrtr/supported-methods", answer, asksForInput && `${method} was answered with input_required.`);
      }
      if (asksForInput) return judgeQuestions(result, answer, subject);
      const shape = RESULTS.get(method);
      if (shape && finalResultOf(answer)) judge.shape(shape, result, "jsonrpc/result-object", answer, subject);
    },
  };
}

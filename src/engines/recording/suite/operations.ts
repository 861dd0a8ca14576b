import { entriesOf, type Json, type JsonObject, objectAt, textAt, valueAt } from "../../../base/json/value.js";
import { ERROR_CODES } from "../../../wire/protocol/messages.js";
import { LIST_NAMES, LISTS, WORK_METHODS } from "../../../wire/protocol/methods.js";
import { keyOfRequest, normalizedParams, type RecordedCall } from "../calls.js";

/** One thing that the host asked for, from its first request to its final result. */
export interface Operation {
  line: number;
  method: string;
  params: JsonObject;
  /** The same for operations that ask for the same. */
  key: string;
  /** A `result` or an `error`, under that key. */
  outcome?: JsonObject;
  questions: Question[];
  hasProgress: boolean;
  /** The longest that the server took over one request. */
  durationMs: number;
}

export interface Question {
  method: string;
  params: JsonObject;
  /** The host's result. */
  answer?: Json;
  /** It may have been asked for another operation that was in flight. */
  isGuess?: boolean;
}

const TESTED = new Set([...WORK_METHODS, ...LIST_NAMES.map((name) => LISTS[name].method), "completion/complete"]);

/** Joins the rounds of a call that asks for input, and the polls of a task, as a suite's client will. */
export function operationsOf(calls: RecordedCall[]): Operation[] {
  const operations: Operation[] = [];
  const awaitingInput = new Map<string, { operation: Operation; asked: JsonObject }[]>();
  const ofTask = new Map<string | undefined, { operation: Operation; asked: JsonObject }>();

  function continued(
    { method, params }: RecordedCall,
    key: string,
  ): { operation: Operation; asked: JsonObject } | undefined {
    if (method.startsWith("tasks/")) return ofTask.get(textAt(params, "taskId"));
    if (params.inputResponses === undefined && params.requestState === undefined) return undefined;
    const waiting = awaitingInput.get(key) ?? [];
    return waiting.splice(
      Math.max(
        0,
        waiting.findLastIndex(({ asked }) => asked.requestState === params.requestState),
      ),
      1,
    )[0];
  }

  for (const call of calls) {
    const { line, method, outcome } = call;
    const { inputResponses, requestState: _state, task: _task, ...params } = normalizedParams(method, call.params);
    const key = keyOfRequest(method, params, call.isStateless);
    const earlier = continued(call, key);
    // A later page cannot be asked for by itself, and a host may try methods that the server lacks.
    const isRefused = valueAt(outcome, "error", "code") === ERROR_CODES.methodNotFound;
    if (!earlier && (!TESTED.has(method) || params.cursor !== undefined || isRefused)) continue;
    const operation = earlier?.operation ?? {
      line,
      method,
      params,
      key,
      questions: [],
      hasProgress: false,
      durationMs: 0,
    };
    if (!earlier) operations.push(operation);
    absorb(operation, call);
    for (const [name, answer] of entriesOf(objectAt(inputResponses) ?? {})) {
      const asked = objectAt(earlier?.asked, "inputRequests", name);
      operation.questions.push({
        method: textAt(asked, "method") ?? "",
        params: objectAt(asked, "params") ?? {},
        answer,
      });
    }

    const result = objectAt(outcome, "result");
    const taskId = result?.resultType === "task" ? textAt(result, "taskId") : textAt(result, "task", "taskId");
    if (result?.resultType === "input_required") {
      awaitingInput.set(key, [...(awaitingInput.get(key) ?? []), { operation, asked: result }]);
    } else if (method === "tools/call" && taskId !== undefined) ofTask.set(taskId, { operation, asked: {} });
    else if (method === "tasks/get" && earlier && result) {
      if (result.inputRequests !== undefined) earlier.asked = result;
      if ((result.result ?? result.error) !== undefined)
        operation.outcome = { result: result.result, error: result.error };
    } else if (method === "tasks/result" || !method.startsWith("tasks/")) operation.outcome = outcome;
  }
  return operations;
}

function absorb(operation: Operation, { during, durationMs }: RecordedCall): void {
  operation.durationMs = Math.max(operation.durationMs, durationMs);
  for (const { method, params, isRequest, answer, isGuess } of during) {
    if (isRequest) operation.questions.push({ method, params, answer: answer?.result, isGuess });
    operation.hasProgress ||= method === "notifications/progress";
  }
}

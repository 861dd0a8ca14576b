import { jsonEqual } from "../../../../base/json/equal.js";
import { entriesOf, type Json, type JsonObject, objectAt, textAt, valueAt } from "../../../../base/json/value.js";
import { RecentMap } from "../../../../base/util/recent-map.js";
import { META, TASKS_EXTENSION } from "../../messages.js";
import { declares } from "../../methods.js";
import { type IdKey, keyOf } from "../../open-requests.js";
import { STATELESS } from "../../revisions.js";
import { all, object, required, type Shape, under } from "../../shapes/shape.js";
import { completeResult, detailedTask, TERMINAL_STATUSES, task, taskList } from "../../shapes/task.js";
import type { Answer, Check, RuleContext } from "../context.js";
import type { Conversation } from "../conversation.js";
import type { Judge } from "../judge.js";

const RELATED_TASK = "io.modelcontextprotocol/related-task";
const MOST_TASKS = 1000;
const MOST_KEYS = 100;

const CORE_RESULTS = new Map([
  ["tasks/get", task],
  ["tasks/cancel", task],
  ["tasks/list", taskList],
]);
const EXTENSION_RESULTS = new Map([
  ["tasks/get", all(completeResult, detailedTask)],
  ["tasks/cancel", completeResult],
  ["tasks/update", completeResult],
]);
const coreCreation = object({ task: required(task) });

/** What is known of a task. Answers may overtake each other, so each fact has the log position where it showed. */
interface History {
  ended?: { status: Json | undefined; seq: number };
  /** The answer to `tasks/result`. */
  outcome?: { isError: boolean; seq: number };
  /** The request to the client that is still unanswered. */
  waiting?: { key: IdKey; seq: number };
  questions: RecentMap<string, Json | undefined>;
}

/** Tasks in both forms: that of 2025-11-25, and the extension. */
export function taskRules(judge: Judge, conversation: Conversation): Check {
  const histories = new RecentMap<string, History>(MOST_TASKS);
  const waiters = new RecentMap<IdKey, History>(MOST_TASKS);

  function historyOf(taskId: string): History {
    const history = histories.get(taskId) ?? { questions: new RecentMap(MOST_KEYS) };
    histories.set(taskId, history);
    return history;
  }

  function judgeShape(shape: Shape, value: JsonObject, context: RuleContext, subject: string): void {
    judge.shape(under("tasks/shape", shape), value, "tasks/shape", context, subject);
  }

  function judgeCreation(answer: Answer, result: JsonObject): void {
    const { revision, request } = answer;
    const isExtension = revision === STATELESS;
    if (isExtension ? result.resultType !== "task" : !request.params.task || result.task === undefined) return;
    const declared = isExtension
      ? objectAt(request.params, "_meta", META.clientCapabilities)
      : conversation.capabilities(revision);
    const path = isExtension ? ["extensions", TASKS_EXTENSION] : ["tasks", "requests", "tools", "call"];
    const who = isExtension ? "the request does not declare the extension" : "the server does not declare tasks for it";
    if (declared)
      judge.rule("tasks/negotiated", answer, !declares(declared, ...path) && `tools/call became a task, but ${who}.`);
    judgeShape(isExtension ? task : coreCreation, result, answer, "the result of tools/call");
    histories.delete(textAt(isExtension ? result : result.task, "taskId") ?? "");
  }

  function judgeOutcome(answer: Answer, taskId: string): void {
    const result = objectAt(answer.body, "result");
    const history = historyOf(taskId);
    history.outcome ??= { isError: result?.isError === true, seq: answer.frame.seq };
    if (!result) return;
    const isNamed = textAt(result, "_meta", RELATED_TASK, "taskId") === taskId;
    judge.rule("tasks/related", answer, !isNamed && "The result of tasks/result does not name its task in _meta.");
    judgeToolError(answer, history);
  }

  function judgeToolError(answer: Answer, { ended, outcome }: History): void {
    if (!ended || !outcome?.isError) return;
    const fault = ended.status === "completed" && 'A task is "completed", but its result has isError.';
    judge.rule("tasks/tool-error-legacy", answer, fault);
  }

  function judgeStatus(answer: Answer, { status, statusMessage }: JsonObject, history: History): void {
    const { ended, outcome, waiting } = history;
    const askedAt = answer.request.frame.seq;
    const isOver = TERMINAL_STATUSES.includes(status);
    if (ended && ended.seq < askedAt) {
      const fault = status !== ended.status && `A task went from ${judge.show(ended.status)} to ${judge.show(status)}.`;
      judge.rule("tasks/terminal", answer, fault);
      judge.rule("tasks/terminal-legacy", answer, fault);
    } else if (outcome && outcome.seq < askedAt) {
      judge.rule(
        "tasks/result",
        answer,
        !isOver && `tasks/result was answered, and the task is still ${judge.show(status)}.`,
      );
    }
    if (waiting && waiting.seq < askedAt) {
      judge.rule("tasks/input-status", answer, status === "working" && 'A task waits for an answer, but is "working".');
    } else if (status === "input_required") judge.rule("tasks/input-status", answer);
    if (status === "failed")
      judge.rule("tasks/failure-message", answer, !statusMessage && "A failed task has no statusMessage.");
    if (!isOver || ended) return;
    history.ended = { status, seq: answer.frame.seq };
    judgeToolError(answer, history);
  }

  function judgeQuestions(answer: Answer, result: JsonObject, { questions }: History): void {
    for (const [key, question] of entriesOf(objectAt(result, "inputRequests") ?? {})) {
      const isReused = questions.get(key) !== undefined && !jsonEqual(questions.get(key), question);
      judge.rule(
        "tasks/input-keys",
        answer,
        isReused && `A task asks two different questions under the key ${judge.show(key)}.`,
      );
      questions.set(key, question);
    }
  }

  function judgeResult(answer: Answer, result: JsonObject): void {
    const { method } = answer.request;
    const isExtension = answer.revision === STATELESS;
    const shape = (isExtension ? EXTENSION_RESULTS : CORE_RESULTS).get(method);
    if (!shape) return;
    if (isExtension && valueAt(result, "result", "isError") === true) {
      const isFailed = result.status === "failed";
      judge.rule("tasks/tool-error", answer, isFailed && 'A task is "failed", but has a result with isError.');
      // That is also why it has no error.
      if (isFailed) return;
    }
    judgeShape(shape, result, answer, `the result of ${method}`);
    const isTagged = valueAt(result, "_meta", RELATED_TASK) !== undefined;
    judge.rule("tasks/related-omitted", answer, isTagged && `The result of ${method} has related-task metadata.`);
    const taskId = textAt(answer.request.params, "taskId");
    if (taskId === undefined || typeof result.status !== "string") return;
    judgeStatus(answer, result, historyOf(taskId));
    if (isExtension) judgeQuestions(answer, result, historyOf(taskId));
  }

  function stopWaiting(id: Json | undefined): void {
    const history = waiters.get(keyOf(id));
    if (history?.waiting?.key === keyOf(id)) history.waiting = undefined;
  }

  return {
    answer(answer) {
      const { method, params } = answer.request;
      const result = objectAt(answer.body, "result");
      if (method === "tools/call") return result && judgeCreation(answer, result);
      if (!method.startsWith("tasks/")) return;
      if (method === "tasks/result" && typeof params.taskId === "string") judgeOutcome(answer, params.taskId);
      else if (result) judgeResult(answer, result);
    },

    serverRequest({ params, body, frame }) {
      const taskId = textAt(params, "_meta", RELATED_TASK, "taskId");
      if (taskId === undefined) return;
      historyOf(taskId).waiting = { key: keyOf(body.id), seq: frame.seq };
      waiters.set(keyOf(body.id), historyOf(taskId));
    },

    clientMessage(message) {
      if (message.kind === "response") stopWaiting(message.id);
    },

    notification(notification) {
      const { method, params, revision } = notification;
      if (method === "notifications/cancelled") stopWaiting(params.requestId);
      const isExtension = revision === STATELESS;
      if (method !== (isExtension ? "notifications/tasks" : "notifications/tasks/status")) return;
      judgeShape(isExtension ? detailedTask : task, params, notification, method);
    },
  };
}

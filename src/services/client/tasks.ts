import { setTimeout as sleep } from "node:timers/promises";
import { entriesOf, type JsonObject, objectAt, textAt } from "../../base/json/value.js";
import { Problem } from "../../base/report/problem.js";
import { declares } from "../../wire/protocol/methods.js";
import { LONGEST_TIMER_MS } from "../../wire/transport/timers.js";
import { badResponse, RpcError } from "./answers.js";
import type { Call } from "./call.js";
import { answerAll } from "./input-required.js";
import type { Session } from "./session.js";

const DEFAULT_POLL_MS = 250;
const SHORTEST_POLL_MS = 10;
const CANCEL_MS = 1000;

/** Whether a 2025-11-25 server can run tool calls as tasks, so that a tool may insist on it. */
export function offersToolTasks({ agreement, isStateless }: Session): boolean {
  return !isStateless && declares(agreement.serverCapabilities, "tasks", "requests", "tools", "call");
}

/** Waits for a task's result, and cancels the task if the call is aborted. Each answered poll resets the timeout. */
export async function awaitTask(session: Session, task: JsonObject, call: Call): Promise<JsonObject> {
  const taskId = textAt(task, "taskId");
  if (taskId === undefined) throw badResponse("tools/call", "its task has no taskId", task, session.log);
  try {
    return await (session.isStateless ? followExtension : followCore)(session, taskId, task, call);
  } catch (error) {
    const canCancel = session.isStateless || declares(session.agreement.serverCapabilities, "tasks", "cancel");
    const isStillRunning = call.failure !== undefined || (error instanceof Problem && error.code === "input-required");
    // With a signal of its own, since the session's has fired if the user interrupted.
    const options = { timeoutMs: CANCEL_MS, signal: new AbortController().signal };
    if (canCancel && isStillRunning) await session.ask("tasks/cancel", { taskId }, options).catch(() => {});
    throw error;
  }
}

/** 2025-11-25: `tasks/result` gives the outcome, and is also where the server asks for input. */
async function followCore(session: Session, taskId: string, first: JsonObject, call: Call): Promise<JsonObject> {
  let task = first;
  while (task.status === "working") task = await poll(session, taskId, task, call);
  if (task.status === "cancelled") throw cancelledByServer(task, session);
  return session.send("tasks/result", { taskId }, call);
}

/** The 2026 extension: the outcome and the input requests are part of the task. */
async function followExtension(session: Session, taskId: string, first: JsonObject, call: Call): Promise<JsonObject> {
  const answered = new Set<string>();
  for (let task = await poll(session, taskId, first, call); ; task = await poll(session, taskId, task, call)) {
    const [result, error] = [objectAt(task, "result"), objectAt(task, "error")];
    if (task.status === "completed" && result) return result;
    if (task.status === "failed" && error) throw new RpcError("tools/call", error, session.log);
    if (task.status === "cancelled") throw cancelledByServer(task, session);
    if (!isRunning(task)) {
      throw badResponse("tasks/get", "the task is not running, and has neither result nor error", task, session.log);
    }
    const fresh = entriesOf(objectAt(task, "inputRequests") ?? {}).filter(([key]) => !answered.has(key));
    if (fresh.length === 0) continue;
    for (const [key] of fresh) answered.add(key);
    const inputResponses = await unlessEnded(session, taskId, task, call, answerAll(session, fresh, call));
    if (inputResponses) await session.send("tasks/update", { taskId, inputResponses }, call);
  }
}

/** A person may take long to answer. If the task ends meanwhile, its question is withdrawn and there are no answers. */
async function unlessEnded(
  session: Session,
  taskId: string,
  task: JsonObject,
  call: Call,
  answers: Promise<JsonObject>,
): Promise<JsonObject | undefined> {
  const over = new AbortController();
  const watch = async (): Promise<undefined> => {
    for (let latest = task; isRunning(latest); ) {
      await sleep(intervalOf(latest), undefined, { signal: over.signal });
      latest = await session.ask("tasks/get", { taskId });
    }
  };
  try {
    return await Promise.race([answers, watch()]);
  } finally {
    over.abort();
    session.withdrawQuestions(call);
    // This restarts the call's timeout.
    await answers.catch(() => {});
  }
}

function isRunning({ status }: JsonObject): boolean {
  return status === "working" || status === "input_required";
}

function intervalOf(task: JsonObject): number {
  const interval = task.pollIntervalMs ?? task.pollInterval;
  return Math.min(
    Math.max(SHORTEST_POLL_MS, typeof interval === "number" ? interval : DEFAULT_POLL_MS),
    LONGEST_TIMER_MS,
  );
}

async function poll(session: Session, taskId: string, last: JsonObject, call: Call): Promise<JsonObject> {
  await call.sleep(intervalOf(last));
  const task = await session.send("tasks/get", { taskId }, call);
  call.touch();
  return task;
}

function cancelledByServer(task: JsonObject, { log }: Session): Problem {
  const reason = textAt(task, "statusMessage");
  return new Problem({
    code: "bad-response",
    message: `The server cancelled the task of this call${reason ? `: ${log.excerpt(reason)}` : "."}`,
  });
}

import { setTimeout as sleep } from "node:timers/promises";
import { entriesOf, type JsonObject, listAt, objectAt, setOwn, textAt } from "../../../base/json/value.js";
import { replyTo } from "../../../services/client/fixtures.js";
import { taskSupportOf } from "../../../wire/protocol/annotations.js";
import { META, TASKS_EXTENSION } from "../../../wire/protocol/messages.js";
import { TERMINAL_STATUSES } from "../../../wire/protocol/shapes/task.js";
import { skip } from "../expect.js";
import { INVENTED } from "../invented.js";
import type { Answer } from "../link/answer.js";
import { HOST, HOST_CAPABILITIES } from "../link/probe-client.js";
import { shared } from "../probe.js";
import type { AskOptions, ServerUnderTest } from "../server-under-test.js";
import { tolerating } from "./browse.js";
import { type CallableTool, callTool } from "./calls.js";
import { hostedTools } from "./hosted.js";

const DEFAULT_POLL_MS = 250;
const SHORTEST_POLL_MS = 10;
const LONGEST_WATCH_MS = 5000;
const TTL_MS = 600_000;
const WITH_TASKS = { [META.clientCapabilities]: { ...HOST_CAPABILITIES, extensions: { [TASKS_EXTENSION]: {} } } };

export interface Task {
  taskId: string;
  created: Answer;
  /** The answer to `tasks/get` right after the call. */
  first: Answer;
}

interface Followed extends Task {
  last: Answer;
  pages?: Answer[];
  strayUpdate?: Answer;
  lateCancellation?: Answer;
}

interface Cancelled extends Task {
  cancellation?: Answer;
  /** The answers to `tasks/get`: right after the cancellation, and when the work would have ended. */
  afterwards?: Answer;
  later?: Answer;
}

/** What became of two tasks of one tool. The first is followed to its end, and the second is cancelled at once. */
export interface TaskTrial {
  tool: CallableTool;
  followed: Followed;
  tookMs: number;
  cancelled?: Cancelled;
}

export function requireTasks(server: ServerUnderTest): void {
  const isDeclared = server.isStateless ? server.declares("extensions", TASKS_EXTENSION) : hasCoreTasks(server);
  if (!isDeclared) skip("The server does not declare tasks.");
}

function hasCoreTasks(server: ServerUnderTest): boolean {
  return server.revision === "2025-11-25" && server.declares("tasks", "requests", "tools", "call");
}

export function canCancel(server: ServerUnderTest): boolean {
  return server.isStateless || server.declares("tasks", "cancel");
}

export function hasEnded({ result }: Answer): boolean {
  return TERMINAL_STATUSES.includes(result?.status);
}

export function askOfTasks(
  server: ServerUnderTest,
  method: string,
  params: JsonObject,
  options?: AskOptions,
): Promise<Answer> {
  return server.ask(method, params, { meta: server.isStateless ? WITH_TASKS : undefined, ...options });
}

/** In the extension no tool says whether it makes tasks, so each allowed one is tried. */
export const taskTrials = shared(async (server): Promise<TaskTrial[]> => {
  requireTasks(server);
  const trials: TaskTrial[] = [];
  for (const tool of await hostedTools(server)) {
    if (!server.isStateless && taskSupportOf(tool.definition) === "forbidden") continue;
    const startedAt = performance.now();
    const task = await tolerating(create(server, tool));
    const followed =
      task && (task.first.result ? await tolerating(follow(server, task)) : { ...task, last: task.first });
    if (followed) trials.push({ tool, followed, tookMs: performance.now() - startedAt });
  }
  // Cancellations come last, since the server may not survive one.
  for (const trial of trials) {
    trial.cancelled = await tolerating(cancelAnother(server, trial));
    if ((await server.stillAnswers()) !== true) break;
  }
  return trials.length > 0 ? trials : skip("No allowed tool made a task.");
});

async function cancelAnother(server: ServerUnderTest, { tool, tookMs }: TaskTrial): Promise<Cancelled | undefined> {
  const task = await create(server, tool);
  if (!task?.first.result || !canCancel(server)) return task;
  const { taskId } = task;
  const cancellation = await askOfTasks(server, "tasks/cancel", { taskId });
  if (!cancellation.response) return task;
  const afterwards = await askOfTasks(server, "tasks/get", { taskId });
  if (!cancellation.result) return { ...task, cancellation, afterwards };
  await sleep(Math.min(1.25 * tookMs, LONGEST_WATCH_MS), undefined, { signal: server.settings.signal });
  const later = await askOfTasks(server, "tasks/get", { taskId }, { mayGoUnanswered: true });
  return { ...task, cancellation, afterwards, later };
}

async function create(server: ServerUnderTest, tool: CallableTool): Promise<Task | undefined> {
  const created = await (server.isStateless
    ? callTool(server, tool, undefined, { meta: WITH_TASKS })
    : callTool(server, tool, { task: { ttl: TTL_MS } }));
  const { result } = created;
  const taskId = textAt(server.isStateless ? (result?.resultType === "task" ? result : null) : result?.task, "taskId");
  if (taskId === undefined) return undefined;
  return { taskId, created, first: await askOfTasks(server, "tasks/get", { taskId }) };
}

async function follow(server: ServerUnderTest, task: Task): Promise<Followed> {
  const { taskId, first } = task;
  const pages = !server.isStateless && server.declares("tasks", "list") ? await listTasks(server) : undefined;
  const stray = { taskId, inputResponses: { [INVENTED.name]: { action: "decline" } } };
  const what = "tasks/update with an answer to no question";
  const strayUpdate =
    server.isStateless && !hasEnded(first) ? await askOfTasks(server, "tasks/update", stray, { what }) : undefined;
  const last = await (server.isStateless ? poll : awaitResult)(server, task);
  // This also stops a task that outlasted our wait.
  const mustCancel = canCancel(server) && !(server.isStateless && hasEnded(last));
  const late = mustCancel ? await askOfTasks(server, "tasks/cancel", { taskId }) : undefined;
  return { ...task, last, pages, strayUpdate, lateCancellation: hasEnded(last) ? late : undefined };
}

/** A task may take longer than our timeout, so silence counts only once it has ended. */
async function awaitResult(server: ServerUnderTest, { taskId }: Task): Promise<Answer> {
  const outcome = await server.ask("tasks/result", { taskId }, { mayGoUnanswered: true });
  const last = await server.ask("tasks/get", { taskId });
  if (!outcome.response && hasEnded(last)) await server.ask("tasks/result", { taskId });
  return last;
}

async function poll(server: ServerUnderTest, { taskId, first }: Task): Promise<Answer> {
  const { timeoutMs, signal } = server.settings;
  const deadline = performance.now() + timeoutMs;
  const answered = new Set<string>();
  let last = first;
  while (last.result && !hasEnded(last)) {
    const inputResponses: JsonObject = {};
    for (const [key, question] of entriesOf(objectAt(last.result, "inputRequests") ?? {})) {
      const reply = replyTo(
        { method: textAt(question, "method") ?? "", params: objectAt(question, "params") ?? {} },
        HOST,
        {},
      );
      if ("result" in reply && !answered.has(key)) setOwn(inputResponses, key, reply.result);
      answered.add(key);
    }
    if (Object.keys(inputResponses).length > 0) await askOfTasks(server, "tasks/update", { taskId, inputResponses });
    const interval = Math.max(SHORTEST_POLL_MS, Number(last.result.pollIntervalMs) || DEFAULT_POLL_MS);
    if (performance.now() + interval > deadline) break;
    await sleep(interval, undefined, { signal });
    last = await askOfTasks(server, "tasks/get", { taskId });
  }
  return last;
}

/** The pages of `tasks/list`, up to the limit. */
export async function listTasks(
  server: ServerUnderTest,
  ask = (params: JsonObject): Promise<Answer> => server.ask("tasks/list", params),
): Promise<Answer[]> {
  const pages: Answer[] = [];
  for (let cursor: string | undefined; pages.length < server.settings.limits.pages; ) {
    const page = await ask({ cursor });
    pages.push(page);
    cursor = textAt(page.result, "nextCursor");
    if (cursor === undefined) break;
  }
  return pages;
}

export function pageWith(pages: Answer[], taskId: string): Answer | undefined {
  return pages.find(({ result }) => listAt(result, "tasks").some((task) => textAt(task, "taskId") === taskId));
}

import { textAt } from "../../../base/json/value.js";
import { taskSupportOf } from "../../../wire/protocol/annotations.js";
import { ERROR_CODES } from "../../../wire/protocol/messages.js";
import { LISTEN } from "../../../wire/protocol/methods.js";
import { isHttpTarget } from "../../../wire/target/target.js";
import { breach, expectAll, expectError, expectResult, skip, unexpected } from "../expect.js";
import { INVENTED } from "../invented.js";
import type { Answer } from "../link/answer.js";
import { confirm, dial } from "../link/opening.js";
import type { Probes } from "../probe.js";
import type { ServerUnderTest } from "../server-under-test.js";
import { callTool } from "../traffic/calls.js";
import { hostedTools } from "../traffic/hosted.js";
import {
  askOfTasks,
  canCancel,
  hasEnded,
  listTasks,
  pageWith,
  requireTasks,
  type Task,
  taskTrials,
} from "../traffic/tasks.js";

const { invalidParams, invalidRequest, methodNotFound, missingClientCapability } = ERROR_CODES;
// Counters and clocks differ in a few characters, and random ids in nearly all.
const MOST_GUESSABLE = 4;

/** These call no tool. */
export const TASK_ERRORS: Probes = {
  async "tasks/unknown-id"(server) {
    requireTasks(server);
    const older = ["tasks/result", ...(canCancel(server) ? ["tasks/cancel"] : [])];
    await expectUnknown(server, ["tasks/get", ...(server.isStateless ? [] : older)]);
  },

  async "tasks/unknown-id-write"(server) {
    requireTasks(server);
    await expectUnknown(server, ["tasks/update", "tasks/cancel"]);
  },

  async "tasks/undeclared"(server) {
    requireTasks(server);
    const answers: Answer[] = [];
    for (const method of ["tasks/get", "tasks/update", "tasks/cancel"]) {
      const what = `${method} from a client without the extension`;
      answers.push(await server.ask(method, unknownTask(method), { what, isFaulty: true }));
    }
    answers.push(...(await listenUndeclared(server)));
    expectAll(answers.map((answer) => answer.code !== missingClientCapability && unexpected(answer, "error -32021")));
  },
};

export const TASKS: Probes = {
  async "tasks/created"(server) {
    for (const { tool, cancelled, followed } of await taskTrials(server)) {
      for (const { created, first } of cancelled ? [followed, cancelled] : [followed]) {
        if (first.error)
          breach(`tasks/get ${first.outcome} for a task that "${tool.name}" had just made.`, created, first);
      }
      // A repeated call may be given the earlier task, which then does not start again.
      if (
        cancelled?.taskId === followed.taskId &&
        hasEnded(followed.last) &&
        cancelled.first.result?.status === "working"
      ) {
        breach(`Two tasks of "${tool.name}" have the same id.`, cancelled.created, followed.created);
      }
    }
  },

  async "tasks/cancel"(server) {
    const trials = await taskTrials(server);
    if (!canCancel(server)) skip("The server does not declare tasks.cancel.");
    let isShown = false;
    for (const { cancelled, followed } of trials) {
      const { cancellation, afterwards, later } = cancelled ?? {};
      if (cancellation && later && !later.response) {
        const message = "The server stopped answering soon after a task was cancelled.";
        expectAll([
          {
            ...unexpected(later, "a response"),
            message,
            evidence: [...cancellation.evidence, ...later.evidence.slice(1)],
          },
        ]);
      }
      if (!cancellation?.response || !afterwards) continue;
      const isRunning = afterwards.result !== undefined && !hasEnded(afterwards);
      if (cancellation.error && isRunning)
        breach(`tasks/cancel ${cancellation.outcome} for a running task.`, cancellation, afterwards);
      isShown ||= cancellation.result !== undefined;
      if (server.isStateless) continue;
      if (cancellation.result && cancellation.result.status !== "cancelled") {
        breach('The result of tasks/cancel is not a task that is "cancelled".', cancellation);
      }
      const late = followed.lateCancellation;
      if (late?.response && late.code !== invalidParams) {
        breach(`tasks/cancel ${late.outcome} for a task that had ended. Expected error -32602.`, late);
      }
    }
    if (!isShown) skip("No task ran long enough to be cancelled.");
  },

  async "tasks/list"(server) {
    requireTasks(server);
    if (!server.declares("tasks", "list")) skip("The server does not declare tasks.list.");
    // A task that is still there afterwards cannot have expired before the list was read.
    const listed = (await taskTrials(server)).flatMap(({ followed }) =>
      followed.pages && followed.last.result ? followed : [],
    );
    if (listed.length === 0) skip("No task was there to be listed.");
    for (const { taskId, first, pages = [] } of listed) {
      expectResult(...pages);
      if (pageWith(pages, taskId)) continue;
      if (textAt(pages.at(-1)?.result, "nextCursor") !== undefined) skip("tasks/list has more pages than the limit.");
      breach("A task that tasks/get finds is not in tasks/list.", first, ...pages.slice(-1));
    }
    const what = "tasks/list with an unknown cursor";
    expectError(await server.ask("tasks/list", { cursor: INVENTED.cursor }, { what }), invalidParams);
  },

  async "tasks/extra-ignored"(server) {
    const followed = (await taskTrials(server)).flatMap(({ followed }) => followed.strayUpdate ?? []);
    if (followed.length === 0) skip("No task ran long enough to be updated.");
    expectResult(...followed);
  },

  async "tasks/support"(server) {
    requireTasks(server);
    const tools = server.isStateless
      ? (await taskTrials(server)).map(({ tool }) => tool)
      : (await hostedTools(server)).filter((tool) => taskSupportOf(tool.definition) === "required");
    const codes: unknown[] = server.isStateless ? [missingClientCapability] : [methodNotFound, invalidRequest];
    let isShown = false;
    for (const tool of tools) {
      const answer = await callTool(server, tool, undefined, { what: `A call of "${tool.name}" without a task` });
      // In the extension, a tool may do its work without a task.
      if (!answer.response || (server.isStateless && !answer.error)) continue;
      if (server.isStateless && !codes.includes(answer.code) && !(await worksAsTask(server, tool.name))) continue;
      isShown = true;
      if (codes.includes(answer.code)) continue;
      const outcome = answer.result?.isError === true ? "was answered with isError" : answer.outcome;
      breach(`${answer.what} ${outcome}. Expected error ${codes[0]}.`, answer);
    }
    if (!isShown) skip("No allowed tool needs a task.");
  },

  async "tasks/forbidden"(server) {
    requireTasks(server);
    const plain = (await hostedTools(server)).find((tool) => taskSupportOf(tool.definition) === "forbidden");
    const tool = plain ?? skip("Each allowed tool supports tasks.");
    const what = "A call as a task, of a tool that does not support that,";
    expectError(await callTool(server, tool, { task: {} }, { what }), methodNotFound);
  },

  async "tasks/private"(server) {
    const trial = (await taskTrials(server)).find(
      ({ cancelled, followed }) => followed.last.result && cancelled && followed.taskId !== cancelled.taskId,
    );
    const { cancelled, followed } = trial ?? {};
    if (!cancelled || !followed) skip("No allowed tool made two tasks.");
    const isGuessable = differences(cancelled.taskId, followed.taskId) <= MOST_GUESSABLE;
    if (!server.isStateless) return expectHidden(server, followed, isGuessable);
    if (isGuessable)
      breach("The ids of two tasks are so alike that others can be guessed.", cancelled.created, followed.created);
  },
};

function unknownTask(method: string): { taskId: string; inputResponses?: Record<string, never> } {
  return { taskId: INVENTED.name, ...(method === "tasks/update" && { inputResponses: {} }) };
}

async function expectUnknown(server: ServerUnderTest, methods: string[]): Promise<void> {
  const answers: Answer[] = [];
  for (const method of methods) {
    answers.push(await askOfTasks(server, method, unknownTask(method), { what: `${method} for an unknown task` }));
  }
  expectAll(
    answers.map((answer) => answer.response && answer.code !== invalidParams && unexpected(answer, "error -32602")),
  );
}

/** A subscription that is accepted is never answered, and counts only if the server agrees to send the tasks. */
async function listenUndeclared(server: ServerUnderTest): Promise<Answer[]> {
  // A server may just close a stream on which it agreed to nothing, which says nothing of its real subscriptions.
  const isShared = server.transport === "stdio";
  const client = await (isShared ? server.client() : dial(server.finder.target, server.settings, server.revision));
  const [id, waiting] = [client.newId(), new AbortController()];
  let isAgreed = false;
  const stopHearing = client.peer.notifications.add(({ method, params }) => {
    if (method !== "notifications/subscriptions/acknowledged") return;
    isAgreed = textAt(params, "notifications", "taskIds", 0) !== undefined;
    waiting.abort();
  });
  const what = "A subscription to a task, from a client without the extension,";
  const params = { notifications: { taskIds: [INVENTED.name] } };
  const answer = await client.request(LISTEN, params, { id, what, signal: waiting.signal });
  stopHearing();
  if (!isShared) await client.close();
  else if (!answer.response) await client.notify("notifications/cancelled", { requestId: id });
  if (isAgreed) breach(`${what} was acknowledged. Expected error -32021.`, answer);
  return answer.error && answer.code !== methodNotFound ? [answer] : [];
}

/** Otherwise the error of a plain call may be the tool's own failure. */
async function worksAsTask(server: ServerUnderTest, name: string): Promise<boolean> {
  const trial = (await taskTrials(server)).find(({ tool }) => tool.name === name);
  return trial?.followed.last.result?.status === "completed";
}

function differences(a: string, b: string): number {
  return Array.from({ length: Math.max(a.length, b.length) }).filter((_, index) => a[index] !== b[index]).length;
}

/** Opens a second session, which is a stranger's only if no credentials tie it to the first. */
async function expectHidden(server: ServerUnderTest, { taskId, created }: Task, isGuessable: boolean): Promise<void> {
  const { target } = server.finder;
  const url =
    isHttpTarget(target) && !target.oauth && Object.keys(target.headers ?? {}).length === 0 && new URL(target.url);
  if (!url || url.search || url.username) skip("It takes the credentials of a second user.");
  const { client, answer } = await server.finder.sendInitialize(server.revision);
  try {
    if (!answer.result) skip("The server opened no second session.");
    await confirm(client);
    const mayList = server.declares("tasks", "list");
    const page = mayList && pageWith(await listTasks(server, (params) => client.request("tasks/list", params)), taskId);
    if (page) breach("tasks/list shows one client the task of another.", created, page);
    const found = isGuessable ? await client.request("tasks/get", { taskId }) : undefined;
    if (found?.result) breach("Another client can get a task, whose id can be guessed.", created, found);
  } finally {
    await client.close();
  }
}

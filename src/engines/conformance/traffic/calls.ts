import { setTimeout as sleep } from "node:timers/promises";
import { type JsonObject, listAt, objectAt } from "../../../base/json/value.js";
import { advice, option } from "../../../base/report/advice.js";
import { validValue } from "../../../base/schema/generate/index.js";
import { shellLine } from "../../../base/text/shell.js";
import { allowlist } from "../../../services/config/allowlist.js";
import { toolsToAllow } from "../../../services/config/tools-to-allow.js";
import { taskSupportOf } from "../../../wire/protocol/annotations.js";
import { parameterHeaders } from "../../../wire/protocol/headers.js";
import { META } from "../../../wire/protocol/messages.js";
import { skip } from "../expect.js";
import type { Answer } from "../link/answer.js";
import { barrier } from "../link/barrier.js";
import type { ProbeClient } from "../link/probe-client.js";
import { HOST_CAPABILITIES } from "../link/probe-client.js";
import { shared } from "../probe.js";
import type { AskOptions, ServerUnderTest } from "../server-under-test.js";
import { askForLogs, tolerating } from "./browse.js";
import { lists, readLists } from "./lists.js";
import { whileSubscribed } from "./subscribe.js";

/** A tool that the user allows, with arguments that fit it. */
export interface CallableTool {
  name: string;
  definition: JsonObject;
  arguments: JsonObject;
  /** The arguments that the user chose. */
  given?: JsonObject;
}

export interface ToolTrial extends CallableTool {
  /** The answer to a call from a client with no capabilities. */
  bare?: Answer;
  /** The answer to a call from a client that can give any input. The handshake era has only this call. */
  answer: Answer;
}

/** The `_meta` of a client that can give any input. */
export const CAPABLE = { [META.clientCapabilities]: HOST_CAPABILITIES };

// A shorter call is over before a cancellation could reach it.
const ROUND_TRIPS = 3;
const CANCELLABLE_MS = 150;
const LONGEST_WATCH_MS = 3000;

/** Calls each allowed tool. Those that run only as a task are left to the task probes. */
export const trials = shared(async (server): Promise<ToolTrial[]> => {
  server.requires("tools");
  const allowed = callables(server, (await lists(server)).tools.items);
  const tools = allowed.filter((tool) => taskSupportOf(tool.definition) !== "required");
  if (tools.length === 0) skip("Each allowed tool runs only as a task.");
  const done = await whileSubscribed(server, async () => {
    await readLists(server);
    const all: (ToolTrial | undefined)[] = [];
    for (const tool of tools) all.push(await tolerating(tryTool(server, tool)));
    // A list that has changed since should have been announced.
    await readLists(server);
    return all;
  });
  return done.filter((trial) => trial !== undefined);
});

export function callTool(
  server: ServerUnderTest,
  tool: CallableTool,
  extra?: JsonObject,
  options: AskOptions = {},
): Promise<Answer> {
  const mirrored = server.isStateless ? parameterHeaders(tool.definition.inputSchema, tool.arguments) : {};
  const params = { name: tool.name, arguments: tool.arguments, ...extra };
  return server.ask("tools/call", params, { ...options, headers: { ...mirrored, ...options.headers } });
}

/** Every tool that a probe calls comes from here. */
export function callables(server: ServerUnderTest, items: JsonObject[]): CallableTool[] {
  const { allowTools, toolArguments } = server.settings;
  const isAllowed = allowlist(allowTools);
  const allowed = new Map<string, JsonObject>();
  for (const tool of items) if (typeof tool.name === "string" && isAllowed(tool.name)) allowed.set(tool.name, tool);
  if (allowed.size === 0) skip(howToAllow(items));
  const tools: CallableTool[] = [];
  for (const [name, definition] of allowed) {
    const given = objectAt(toolArguments, name);
    const generated = objectAt(validValue(objectAt(definition, "inputSchema") ?? {}));
    const needsNone = listAt(definition, "inputSchema", "required").length === 0;
    if (given || generated || needsNone) tools.push({ name, definition, given, arguments: { ...generated, ...given } });
  }
  if (tools.length > 0) return tools;
  return skip("Each allowed tool needs arguments under toolArguments in workbench.config.yaml.");
}

function howToAllow(tools: JsonObject[]): string {
  if (tools.length === 0) return "The server lists no tool.";
  const names = toolsToAllow(tools).readOnly;
  if (names.length === 0) return advice`It takes a tool call. Name tools that are safe to call with {allowTools}.`;
  return `It takes a tool call. For the tools that claim to be read-only: ${option("allowTools", shellLine([names.join(",")]))}`;
}

async function tryTool(server: ServerUnderTest, tool: CallableTool): Promise<ToolTrial> {
  const bare = server.isStateless ? await callTool(server, tool) : undefined;
  if (bare?.problem) return { ...tool, bare, answer: bare };
  const capable = server.isStateless ? CAPABLE : {};
  const meta = { ...capable, ...(await askForLogs(server, "debug")) };
  const client = await server.client();
  const heard = new Set<string>();
  let isRunning = true;
  let outlasting: Promise<boolean> | undefined;
  const stopHearing = client.peer.notifications.add(({ method }) => {
    heard.add(method);
    if (method === "notifications/progress") outlasting ??= outlasts(client, () => isRunning);
  });
  const [id, startedAt] = [client.newId(), performance.now()];
  const answer = await callTool(server, tool, undefined, {
    id,
    meta: { ...meta, progressToken: `progress-${id}` },
  }).finally(stopHearing);
  isRunning = false;
  const tookMs = performance.now() - startedAt;
  const isCancellable = (await outlasting) && tookMs >= CANCELLABLE_MS;
  if (answer.problem) return { ...tool, bare, answer };
  if (heard.has("notifications/message")) {
    await callTool(server, tool, undefined, { meta: { ...capable, ...(await askForLogs(server, "emergency")) } });
  }
  if (isCancellable) await cancelCall(server, tool, capable, tookMs);
  return { ...tool, bare, answer };
}

/** Whether a call runs on through several round trips. A busy machine delays those too, so no quick tool looks slow. */
async function outlasts(client: ProbeClient, isRunning: () => boolean): Promise<boolean> {
  for (let count = 0; count < ROUND_TRIPS && isRunning(); count++) await barrier(client);
  return isRunning();
}

/** Cancels a call at its first progress, then waits as long as the call would have taken. */
async function cancelCall(
  server: ServerUnderTest,
  tool: CallableTool,
  meta: JsonObject,
  tookMs: number,
): Promise<void> {
  // On stateless HTTP, closing the stream is the cancellation, so nothing can be observed after it.
  if (server.isStateless && server.transport !== "stdio") return;
  const client = await server.client();
  const [id, waiting] = [client.newId(), new AbortController()];
  const progressToken = `progress-${id}`;
  const stopHearing = client.peer.notifications.add(({ params }) => {
    if (params.progressToken !== progressToken) return;
    stopHearing();
    void client
      .notify("notifications/cancelled", { requestId: id, reason: "A check of cancellation." })
      .then(() => server.stillAnswers())
      .then(() => sleep(Math.min(1.5 * tookMs, LONGEST_WATCH_MS), undefined, { ref: false }))
      .catch(() => {})
      .finally(() => waiting.abort());
  });
  await callTool(server, tool, undefined, {
    id,
    meta: { ...meta, progressToken },
    signal: waiting.signal,
    mayGoUnanswered: true,
  }).finally(stopHearing);
}

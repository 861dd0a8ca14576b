import type { JsonObject } from "../../../base/json/value.js";
import { taskSupportOf } from "../../../wire/protocol/annotations.js";
import { HOST } from "../link/probe-client.js";
import { shared } from "../probe.js";
import type { ServerUnderTest } from "../server-under-test.js";
import { tolerating } from "./browse.js";
import { type CallableTool, callables, callTool } from "./calls.js";
import { lists, readList } from "./lists.js";

/**
 * The newest handshake revision is opened for a client that can give no input. This opens it again for one that can, and
 * returns the tools, of which there may now be more. It returns nothing where there is no need.
 */
export const reopenedWithHost = shared(async (server): Promise<JsonObject[] | undefined> => {
  if (!(await needsHost(server))) return undefined;
  await server.hangUp();
  const opened = await server.finder.sendInitialize(server.revision, HOST);
  if (opened.answer.result?.protocolVersion !== server.revision) return void (await opened.client.close());
  await server.adopt(opened);
  return (await readList(server, "tools")).items;
});

/** The allowed tools. Each has been called by a client that can give input, unless it runs only as a task. */
export const hostedTools = shared(async (server): Promise<CallableTool[]> => {
  server.requires("tools");
  const listed = await reopenedWithHost(server);
  if (!listed) return callables(server, (await lists(server)).tools.items);
  const tools = callables(server, listed);
  for (const tool of tools) if (taskSupportOf(tool.definition) !== "required") await tolerating(callTool(server, tool));
  return tools;
});

async function needsHost(server: ServerUnderTest): Promise<boolean> {
  if (server.isStateless || !server.declares("tools") || !server.settings.allowTools?.length) return false;
  return (await server.client()).capabilities.elicitation === undefined;
}

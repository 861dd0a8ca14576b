import { z } from "zod";
import { CONTEXT_DESCRIPTION, patchOf, patchShape } from "../kernel/context-tool.js";
import { contextShape } from "../kernel/shapes.js";
import { serverShape } from "../targets.js";
import { defineTool, RUNS_SERVER, type Tool } from "../tool.js";
import { statusOf, statusShape } from "./status.js";
import { chosenServer, REVEALED, serverArgument, type Workbench } from "./workbench.js";

export function restartServer(workbench: Workbench): Tool {
  const { agent } = workbench.environment.messages;
  return defineTool({
    name: "restart_server",
    description:
      "Stop the server under test and start it again, with fresh state. call_server does so by itself after an edit.",
    ...REVEALED,
    annotations: RUNS_SERVER,
    input: z.strictObject({ server: serverArgument }),
    output: statusShape,
    async run(args, call) {
      const server = workbench.servers.use(await chosenServer(workbench, args.server));
      await server.close();
      const data = await statusOf(workbench, server, call);
      return { data, summary: `${data.running ? agent.running : agent.notRunning}\n${agent.notice}` };
    },
  });
}

/** `context` with a server under test. It starts the server at once, so that the host's prompt shows the command. */
export function serverContextTool(workbench: Workbench): Tool {
  const { kernel, targets, servers } = workbench;
  return defineTool({
    name: "context",
    description: CONTEXT_DESCRIPTION,
    group: "core",
    annotations: RUNS_SERVER,
    input: patchShape.extend({
      server: z
        .union([...serverShape.options, z.null()])
        .optional()
        .describe(
          "The MCP server under test: a configured name, or a command or url. Selecting it starts it and reveals tools to call, check, lint, diff, fuzz and restart it.",
        ),
    }),
    output: contextShape.extend({ server: z.string().optional(), server_status: statusShape.optional() }),
    async run({ server: given, ...fields }, call) {
      const isBlank = given === null || (typeof given === "string" && given.trim() === "");
      const server = isBlank ? null : given === undefined ? undefined : await targets.choose(given);
      const previous = kernel.state.server;
      const synced = kernel.apply({ ...patchOf(fields), server }, call);
      // Stop the old server first, since the new one may need its port or its files.
      if (previous) await servers.release(previous);
      const status = server ? await statusOf(workbench, servers.use(server), call) : undefined;
      return {
        data: { server_status: status, ...kernel.result(await synced, call), server: kernel.state.server?.label },
      };
    },
  });
}

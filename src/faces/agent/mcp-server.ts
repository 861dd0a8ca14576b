import {
  type CallToolResult,
  type Tool as ListedTool,
  type McpServer,
  type ProtocolEra,
  ProtocolError,
  ProtocolErrorCode,
  type Server,
  type ServerContext,
} from "@modelcontextprotocol/server";
import { z } from "zod";
import { usageProblem } from "../../base/report/problem.js";
import { truncate } from "../../base/text/escape.js";
import { didYouMean } from "../../base/text/suggest.js";
import { VERSION } from "../../base/util/version.js";
import { StrictServer } from "../../services/serving/strict-server.js";
import type { Environment } from "./environment.js";
import type { Kernel } from "./kernel/kernel.js";
import { readResource } from "./kernel/resources.js";
import { progressOf } from "./progress.js";
import { errorResult, errorShape, successResult } from "./results.js";
import { type Call, readArguments, type Tool } from "./tool.js";

/** What one command serves. */
export interface Surface {
  name: string;
  instructions: string;
  tools: Tool[];
  /** The context, with its resources. Without it every tool is always listed. */
  kernel?: Kernel;
  /** Hide no tool, even in the handshake era. */
  listsAllTools?: boolean;
  close?(): Promise<void>;
}

/**
 * Serves a surface with the SDK's server. We use our own handlers, because the SDK's registry would duplicate our
 * record of what is visible, and does not say when a list is fetched. `running` holds the unfinished calls.
 */
export function createMcpServer(
  surface: Surface,
  era: ProtocolEra,
  environment: Environment,
  running: Set<Promise<unknown>>,
): McpServer {
  const { name, instructions, kernel } = surface;
  const hidesTools = era === "legacy" && kernel !== undefined && !surface.listsAllTools;
  const strict = new StrictServer(era, { name, version: VERSION }, { instructions });
  const { server } = strict;
  const lists = { listChanged: hidesTools };
  server.registerCapabilities({ tools: lists, ...(kernel && { resources: lists }) });
  if (kernel) serveResources(server, kernel, hidesTools, environment);

  server.setRequestHandler("tools/list", () => {
    kernel?.sync.observe("tools/list");
    return { tools: (kernel?.visible(hidesTools).tools ?? surface.tools).map(listed) };
  });

  async function perform(tool: Tool, given: unknown, context: ServerContext): Promise<CallToolResult> {
    const progress = progressOf(context);
    const call: Call = {
      signal: context.mcpReq.signal,
      hidesTools,
      progress: progress.report,
      announce: (list) => (list === "tools/list" ? server.sendToolListChanged() : server.sendResourceListChanged()),
    };
    try {
      const args = readArguments(tool, given);
      if (!tool.worksUnselected?.(args)) kernel?.requireVisible(tool, hidesTools);
      return successResult(tool.group, await tool.run(args, call));
    } catch (error) {
      return errorResult(tool, error, environment);
    } finally {
      progress.stop();
    }
  }

  server.setRequestHandler("tools/call", ({ params }, context) => {
    const tool = surface.tools.find((each) => each.name === params.name);
    if (!tool) return refuseUnknownTool(params.name, surface, environment);
    const result = perform(tool, params.arguments, context);
    running.add(result);
    return result.finally(() => running.delete(result));
  });
  return strict;
}

function serveResources(server: Server, kernel: Kernel, hidesTools: boolean, environment: Environment): void {
  server.setRequestHandler("resources/list", () => {
    kernel.sync.observe("resources/list");
    return { resources: kernel.visible(hidesTools).resources.map(({ listing }) => listing) };
  });
  server.setRequestHandler("resources/templates/list", () => ({
    resourceTemplates: kernel.visible(hidesTools).templates.map(({ listing }) => listing),
  }));
  server.setRequestHandler("resources/read", ({ params }) => readResource(params.uri, kernel, hidesTools, environment));
}

function refuseUnknownTool(name: string, { tools, kernel }: Surface, environment: Environment): CallToolResult {
  const names = tools.map((tool) => tool.name);
  const message = `There is no tool "${truncate(name, 200)}". ${didYouMean(name, names, "The tools are")}`;
  if (kernel) throw new ProtocolError(ProtocolErrorCode.InvalidParams, message);
  // Callers of mcp-workbench-server expect every failure as a result.
  return errorResult({ name, group: "testing" }, usageProblem(message), environment);
}

type ObjectSchema = ListedTool["inputSchema"];

/** A tool as `tools/list` gives it. */
function listed({ name, description, group, annotations, input, output }: Tool): ListedTool {
  const outputSchema = group === "testing" ? schemaOf(output) : orError(output);
  return { name, description, inputSchema: schemaOf(input), outputSchema, annotations };
}

/** Some clients validate an error's structured content against the output schema too. */
function orError(output: z.ZodObject): ObjectSchema {
  const { required = [], ...schema } = schemaOf(output.extend({ error: errorShape.optional() }));
  return { ...schema, anyOf: [{ required }, { required: ["error"] }] };
}

/** Drops keywords that add no information, since each costs a model tokens. */
function schemaOf(shape: z.ZodObject): ObjectSchema {
  const { $schema: _, ...schema } = z.toJSONSchema(shape, {
    io: "input",
    override({ jsonSchema }) {
      delete jsonSchema.propertyNames;
      if (jsonSchema.maximum === Number.MAX_SAFE_INTEGER) delete jsonSchema.maximum;
      if (jsonSchema.minimum === Number.MIN_SAFE_INTEGER) delete jsonSchema.minimum;
      if (JSON.stringify(jsonSchema.additionalProperties) === "{}") delete jsonSchema.additionalProperties;
    },
  });
  return schema as ObjectSchema;
}

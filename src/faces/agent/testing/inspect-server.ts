import { z } from "zod";
import { type JsonObject, textAt } from "../../../base/json/value.js";
import type { Finding } from "../../../base/report/finding.js";
import { masked } from "../../../base/secrets/boundary.js";
import type { Inspection } from "../../../engines/explore/inspect.js";
import { declares } from "../../../wire/protocol/methods.js";
import { problemText } from "../results.js";
import { defineTool, NOTICE, notice, RUNS_SERVER, type Tool } from "../tool.js";
import { serverOf, type TestingContext, targetArguments } from "./context.js";

const text = z.string();
const yes = z.boolean();
const entries = z.array(z.looseObject({})).optional();
const output = z.object({
  notice,
  serverName: text,
  serverVersion: text,
  protocolVersion: text,
  capabilities: z.object({ tools: yes, resources: yes, prompts: yes, completions: yes, logging: yes }),
  instructions: text.optional(),
  incomplete: z.record(text, text).optional(),
  findings: z.array(z.object({ rule: text, level: text, message: text, help: text.optional() })),
  tools: entries,
  resources: entries,
  resourceTemplates: entries,
  prompts: entries,
  skills: entries,
});

export function inspectServer(context: TestingContext): Tool {
  return defineTool({
    name: "inspect_server",
    description: "Start or reach an MCP server, and list its capabilities, tools, resources and prompts.",
    group: "testing",
    annotations: RUNS_SERVER,
    input: targetArguments(context),
    output,
    async run(args, call) {
      const { target } = await serverOf(context, args);
      const [{ connect }, { inspect }] = await Promise.all([
        import("../../../services/client/connect.js"),
        import("../../../engines/explore/inspect.js"),
      ]);
      call.progress("Connecting");
      const redactor = context.targets.redactorOf(target);
      const { apps } = context.targets;
      const connection = await connect(target, { ...context.targets.options(call, args.timeoutMs), apps, redactor });
      const inspection = await inspect(connection).finally(() => connection.close());
      const data = resultOf(masked(inspection, redactor), connection.findings);
      const { agent } = context.environment.messages;
      const lines = [
        agent.inspected(
          data.protocolVersion,
          data.tools?.length ?? 0,
          data.resources?.length ?? 0,
          data.prompts?.length ?? 0,
        ),
        data.incomplete && agent.incomplete(Object.keys(data.incomplete).join(", ")),
        data.findings.length > 0 && agent.findings(data.findings.length),
        agent.notice,
      ];
      return { data, summary: lines.filter(Boolean).join("\n") };
    },
  });
}

function resultOf(inspection: Inspection, findings: Finding[]): z.input<typeof output> {
  const { serverInfo, serverCapabilities, incomplete } = inspection;
  const has = (capability: string): boolean => declares(serverCapabilities, capability);
  const outline = (items: JsonObject[] | undefined, ...keys: string[]): JsonObject[] | undefined =>
    items?.map((item) => Object.fromEntries(keys.map((key) => [key, item[key]])));
  return {
    notice: NOTICE,
    serverName: textAt(serverInfo, "name") ?? "",
    serverVersion: textAt(serverInfo, "version") ?? "",
    protocolVersion: inspection.protocolVersion,
    capabilities: {
      tools: has("tools"),
      resources: has("resources"),
      prompts: has("prompts"),
      completions: has("completions"),
      logging: has("logging"),
    },
    instructions: inspection.serverInstructions,
    incomplete:
      incomplete &&
      Object.fromEntries(Object.entries(incomplete).map(([list, problem]) => [list, problemText(problem)])),
    findings: findings.map(({ rule, level, message, help }) => ({ rule, level, message, help })),
    tools: outline(inspection.tools, "name", "description", "inputSchema", "annotations"),
    resources: outline(inspection.resources, "uri", "name", "description"),
    resourceTemplates: outline(inspection.resourceTemplates, "uriTemplate", "name", "description"),
    prompts: outline(inspection.prompts, "name", "description", "arguments"),
    skills: outline(inspection.skills, "uri", "frontmatter"),
  };
}

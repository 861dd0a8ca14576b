import type { Environment } from "../environment.js";
import type { Surface } from "../surface.js";
import { Targets } from "../targets.js";
import type { Tool } from "../tool.js";
import type { TestingContext } from "./context.js";
import { explainFailure } from "./explain-failure.js";
import { generateSpec } from "./generate-spec.js";
import { inspectServer } from "./inspect-server.js";
import { runSpec } from "./run-spec.js";

export function testingTools(context: TestingContext): Tool[] {
  return [inspectServer, generateSpec, runSpec, explainFailure].map((toolOf) => toolOf(context));
}

export function testingSurface(environment: Environment): Surface {
  return {
    name: "mcp-workbench-server",
    instructions: "Tests MCP servers: inspect_server, then generate_spec, run_spec and explain_failure.",
    tools: testingTools({ environment, targets: new Targets(environment) }),
  };
}

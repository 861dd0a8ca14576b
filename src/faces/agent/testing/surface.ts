import type { Environment } from "../environment.js";
import type { Surface } from "../surface.js";
import { Targets } from "../targets.js";
import type { Tool } from "../tool.js";
import type { Bench } from "./bench.js";
import { explainFailure } from "./explain-failure.js";
import { generateSpec } from "./generate-spec.js";
import { inspectServer } from "./inspect-server.js";
import { runSpec } from "./run-spec.js";

export function testingTools(bench: Bench): Tool[] {
  return [inspectServer, generateSpec, runSpec, explainFailure].map((toolOf) => toolOf(bench));
}

export function testingSurface(environment: Environment): Surface {
  return {
    name: "mcp-workbench-server",
    instructions: "Tests MCP servers: inspect_server, then generate_spec, run_spec and explain_failure.",
    tools: testingTools({ environment, targets: new Targets(environment) }),
  };
}

#!/usr/bin/env node
import { loadConfig } from "../../../services/config/config.js";
import { runStandalone } from "./standalone.js";

void runStandalone({
  usage: `Usage: mcp-workbench-server

Serves inspect_server, generate_spec, run_spec and explain_failure over MCP on stdio.
mcp-workbench serve has these and more.

  MCP_WORKBENCH_LANG   the language of summaries: en or ko
  WORKBENCH_CONFINE    1 allows only the servers of workbench.config.yaml
  WORKBENCH_LOG_LEVEL  debug, info, warn or error`,
  loadConfig,
  async loadSurface(environment) {
    const { Targets } = await import("../../agent/targets.js");
    const { testingTools } = await import("../../agent/testing/surface.js");
    return {
      name: "mcp-workbench-server",
      instructions: "Tests MCP servers: inspect_server, then generate_spec, run_spec and explain_failure.",
      tools: testingTools({ environment, targets: new Targets(environment) }),
    };
  },
});

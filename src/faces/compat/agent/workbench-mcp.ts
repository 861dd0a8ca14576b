#!/usr/bin/env node
import { runStandalone } from "./standalone.js";

void runStandalone({
  usage: `Usage: workbench-mcp

Serves a context and Markdown artifacts over MCP on stdio.
mcp-workbench serve has these and more.

  WORKBENCH_ARTIFACT_DIR          the artifacts' folder (default: docs/artifacts)
  WORKBENCH_CONTEXT_SYNC_TIMEOUT  how long to wait for the client to list again (default: 5s)
  WORKBENCH_LOG_LEVEL             debug, info, warn or error`,
  loadSurface: async (environment) => (await import("./kernel-surface.js")).kernelSurface(environment),
});

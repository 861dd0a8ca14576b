import type { Environment } from "../../agent/environment.js";
import { artifactTools } from "../../agent/kernel/artifact-tools.js";
import { contextTool } from "../../agent/kernel/context-tool.js";
import { Kernel } from "../../agent/kernel/kernel.js";
import type { Surface } from "../../agent/mcp-server.js";

export function kernelSurface({ settings }: Environment): Surface {
  const kernel = new Kernel(settings, (own) => [contextTool(own), ...artifactTools(own)]);
  const instructions =
    "Keeps plans and decisions as Markdown artifacts in the project. Select one with context to edit it.";
  return { name: "workbench", instructions, tools: kernel.tools, kernel };
}

import type { Environment } from "../environment.js";
import type { Surface } from "../surface.js";
import { artifactTools } from "./artifact-tools.js";
import { contextTool } from "./context-tool.js";
import { Kernel } from "./kernel.js";

export function kernelSurface({ settings }: Environment): Surface {
  const kernel = new Kernel(settings, (own) => [contextTool(own), ...artifactTools(own)]);
  const instructions =
    "Keeps plans and decisions as Markdown artifacts in the project. Select one with context to edit it.";
  return { name: "workbench", instructions, tools: kernel.tools, kernel };
}

import type { Store } from "../../state/store.js";
import { asText, stored } from "../../state/stored.js";

/** The suite that was last opened or added to. */
export function lastSuiteOf(project: string): Store<string> {
  return stored(`mcpwb:last-suite:${project}`, asText, "session");
}

/** The name that `mcp-workbench init` gives, with a number if a suite has it. */
export function unusedFileName(files: string[]): string {
  let name = "mcp-workbench.yaml";
  for (let number = 2; files.includes(name); number++) name = `mcp-workbench-${number}.yaml`;
  return name;
}

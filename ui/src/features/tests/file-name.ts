/** The name that `mcp-workbench init` gives, with a number if a suite has it. */
export function unusedFileName(files: string[]): string {
  let name = "mcp-workbench.yaml";
  for (let number = 2; files.includes(name); number++) name = `mcp-workbench-${number}.yaml`;
  return name;
}

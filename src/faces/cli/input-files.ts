import type { Parsed } from "./parse.js";

const TAKE_FILES = ["run", "merge", "diff", "lint"];
const FILE_FLAGS = ["from", "suite", "compare", "serverConfig", "plugin"];

/** The input files that a command line names. A server's files are added once the server is known. */
export function inputFiles(command: string, { args, flags }: Parsed): string[] {
  const named = Object.entries(flags).flatMap(([flag, value]: [string, unknown]) => {
    if (flag === "arguments") return String(value).replace(/^@/, "");
    return FILE_FLAGS.includes(flag) ? [value].flat().map(String) : [];
  });
  return TAKE_FILES.includes(command) ? [...args, ...named] : named;
}

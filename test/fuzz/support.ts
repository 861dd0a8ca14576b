import { chmodSync } from "node:fs";
import { delimiter, join } from "node:path";
import { type CliOptions, ROOT, WORKBENCH, workbench } from "../support/cli.js";
import { scratch } from "../support/scratch.js";

export const PLANTED = [process.execPath, join(ROOT, "test", "fixtures", "planted-bugs.mjs")];

export function fuzz(flags: string[], server: string[], options?: CliOptions) {
  return workbench(["fuzz", "--json", ...flags, "--", ...server], options);
}

export function reproduction(finding): string {
  return finding.evidence.find(({ label }) => label === "reproduce").text;
}

/** Runs a line in a shell that has the built command on its PATH. */
export function paste(line: string, env = {}) {
  const bin = scratch({ "mcp-workbench": `#!/bin/sh\nexec "${process.execPath}" "${WORKBENCH}" "$@"\n` });
  chmodSync(bin.path("mcp-workbench"), 0o755);
  return workbench([line], {
    program: ["sh", "-c"],
    env: { PATH: `${bin.dir}${delimiter}${process.env.PATH}`, ...env },
  });
}

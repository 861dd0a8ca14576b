import { chmodSync } from "node:fs";
import { delimiter, join } from "node:path";
import { type CliOptions, ROOT, WORKBENCH, workbench } from "../support/cli.js";
import { IS_WINDOWS } from "../support/platform.js";
import { scratch } from "../support/scratch.js";

export const PLANTED = [process.execPath, join(ROOT, "test", "fixtures", "planted-bugs.mjs")];

export function fuzz(flags: string[], server: string[], options?: CliOptions) {
  return workbench(["fuzz", "--json", ...flags, "--", ...server], options);
}

export function reproduction(finding): string {
  return finding.evidence.find(({ label }) => label === "reproduce").text;
}

/** With these variables, a command prints its lines for the shell of `paste`. */
export const FOR_PASTING = IS_WINDOWS ? { SHELL: undefined, PROMPT: "$P$G" } : {};

/** Runs a line in a shell that has the built command on its PATH: sh, or on Windows cmd.exe. */
export function paste(line: string, env = {}) {
  if (IS_WINDOWS) {
    const viaShell =
      'process.exitCode = child_process.spawnSync(process.argv[1], { shell: true, stdio: "inherit" }).status';
    const whole = line.replace("mcp-workbench", () => `"${process.execPath}" "${WORKBENCH}"`);
    return workbench([whole], { program: [process.execPath, "-e", viaShell], env });
  }
  const bin = scratch({ "mcp-workbench": `#!/bin/sh\nexec "${process.execPath}" "${WORKBENCH}" "$@"\n` });
  chmodSync(bin.path("mcp-workbench"), 0o755);
  return workbench([line], {
    program: ["sh", "-c"],
    env: { PATH: `${bin.dir}${delimiter}${process.env.PATH}`, ...env },
  });
}

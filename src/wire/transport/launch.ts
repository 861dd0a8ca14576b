import { type SpawnOptions, spawn } from "node:child_process";
import { resolve } from "node:path";
import { bundledFile } from "../../base/files/bundled.js";
import { kindOf } from "../../base/files/paths.js";
import { type Evidence, messageOf, Problem } from "../../base/report/problem.js";
import { describeTarget, environmentOf, type StdioTarget } from "../target/target.js";
import { ProcessTree } from "./process-tree.js";
import { MARK_VARIABLE, newMark } from "./tree-mark.js";

/** Starts the server with no shell in between, and resolves once it exists. */
export async function launch(
  target: StdioTarget,
  // A minimal environment is there to be exactly what a host gives.
  { isMarked = !target.minimalEnv } = {},
): Promise<ProcessTree> {
  const isWindows = process.platform === "win32";
  const start = isWindows ? await windowsSpawn() : spawn;
  const mark = process.platform === "linux" && isMarked ? newMark() : undefined;
  const env = environmentOf(target);
  // We may be part of a server that another Workbench started, as `record` is.
  if (mark) env[MARK_VARIABLE] = `${process.env[MARK_VARIABLE] ?? ""}${mark}`;
  const options = { cwd: target.cwd, env, detached: !isWindows, windowsHide: true };
  try {
    const [command = "", ...args] = [...commandOf(target), ...(target.args ?? [])];
    const child = start(command, args, options);
    if (child.pid === undefined) await new Promise((_, reject) => child.once("error", reject));
    return new ProcessTree(child, child.pid as number, mark);
  } catch (error) {
    throw spawnProblem(target, error);
  }
}

/** Windows needs PATHEXT resolved, and a `.cmd` shim such as npx needs its arguments quoted for cmd.exe. */
async function windowsSpawn(): Promise<typeof spawn> {
  type Parse = (command: string, args: string[], options: SpawnOptions) => { file?: string };
  const start = (await import("cross-spawn")).default;
  const parse: Parse = Reflect.get(start, "_parse");
  return ((command: string, args: string[], options: SpawnOptions) => {
    // Left to itself, it gives an unknown command to cmd.exe, whose exit would read as the server's.
    if (!parse(command, [], options).file) throw Object.assign(new Error("not found"), { code: "ENOENT" });
    return start(command, args, options);
  }) as typeof spawn;
}

export function launchEvidence(target: StdioTarget): Evidence[] {
  return [
    { label: "command", text: describeTarget(target) },
    { label: "directory", text: resolve(target.cwd ?? ".") },
  ];
}

/** The demo server is always the one in this package, so that examples run whether or not it is on PATH. */
function commandOf({ command }: StdioTarget): string[] {
  return command === "mcp-workbench-demo" ? [process.execPath, bundledFile("mcp-workbench-demo.js")] : [command];
}

export function spawnProblem(target: StdioTarget, error: unknown): Problem {
  const [reason, help] = explain(target, error);
  return new Problem({
    code: "spawn",
    message: `Cannot start "${target.command}": ${reason}.`,
    help,
    evidence: launchEvidence(target),
  });
}

function explain({ command, cwd = "." }: StdioTarget, error: unknown): [reason: string, help?: string] {
  if (kindOf(cwd) !== "folder") return [`the working directory ${resolve(cwd)} does not exist`];
  const { code } = error as NodeJS.ErrnoException;
  if (code === "EACCES" || code === "ENOEXEC") {
    return ["it is not an executable file", `Name its interpreter, as in "node ${command}", or run chmod +x on it.`];
  }
  if (code !== "ENOENT") return [messageOf(error)];
  if (kindOf(resolve(cwd, command)) === "file") {
    return /[\\/]/.test(command)
      ? ["the interpreter on its #! line was not found", "Check that line, and that the file has no CRLF line ends."]
      : ["it is not on PATH", `Name its interpreter, as in "node ${command}", or write ./${command}.`];
  }
  if (/\s/.test(command)) return ["the command was not found", "No shell is used: give its arguments separately."];
  return ["the command was not found", "Check the spelling and PATH, or give its full path."];
}

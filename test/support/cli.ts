import { spawn } from "node:child_process";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";
import { onTestFinished } from "vitest";
import { scratch } from "./scratch.js";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
/** The built command; `npm run build` makes it. */
export const WORKBENCH = join(ROOT, "dist", "mcp-workbench.js");

export interface CliOptions {
  /** By default an empty folder. */
  cwd?: string;
  env?: Record<string, string | undefined>;
  input?: string;
  /** Another script or program to run in the same way. */
  program?: string[];
}

/** No CI variables, colours, proxies or host config files of this machine, and the reference servers on PATH. */
export function cleanEnv(home: string): NodeJS.ProcessEnv {
  const isForeign =
    /^(?:CI|GITHUB_.*|MCP_.*|FORCE_COLOR|NO_COLOR|XDG_.*|CODEX_HOME|COPILOT_HOME|GEMINI_CLI_HOME|APPDATA|(?:HTTPS?|NO|ALL)_PROXY)$/i;
  return {
    ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !isForeign.test(name))),
    PATH: `${join(ROOT, "node_modules", ".bin")}${delimiter}${process.env.PATH}`,
    HOME: home,
    USERPROFILE: home,
    GEMINI_CLI_SYSTEM_SETTINGS_PATH: join(home, "no-system-settings.json"),
  };
}

/** Starts the command, for a test that watches or signals it while it runs. */
export function startWorkbench(args: string[], { cwd = scratch().dir, env, input, program }: CliOptions = {}) {
  const [command, ...start] = program ?? [process.execPath, WORKBENCH];
  const child = spawn(command, [...start, ...args], { cwd, env: { ...cleanEnv(cwd), ...env } });
  onTestFinished(() => void child.kill("SIGKILL"));
  child.stdin.on("error", () => {}).end(input);
  const seen = { stdout: "", stderr: "" };
  child.stdout.setEncoding("utf8").on("data", (text) => (seen.stdout += text));
  child.stderr.setEncoding("utf8").on("data", (text) => (seen.stderr += text));
  const done = new Promise<number | null>((resolve) => child.on("close", resolve)).then((code) => ({
    code,
    ...seen,
    /** stdout, which must be one JSON document. */
    get json() {
      if (seen.stdout === "") throw new Error(`stdout is empty. stderr:\n${seen.stderr}`);
      return JSON.parse(seen.stdout);
    },
  }));
  return { child, seen, done };
}

/** Runs the built command to its end. */
export function workbench(args: string[], options?: CliOptions) {
  return startWorkbench(args, options).done;
}

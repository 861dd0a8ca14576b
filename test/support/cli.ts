import { spawn } from "node:child_process";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";
import { onTestFinished } from "vitest";
import { IS_WINDOWS } from "./platform.js";
import { scratch } from "./scratch.js";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
/** The built command; `npm run build` makes it. */
export const WORKBENCH = join(ROOT, "dist", "mcp-workbench.js");

export interface CliOptions {
  /** By default an empty folder. */
  cwd?: string;
  env?: Record<string, string | undefined>;
  input?: string | Uint8Array;
  /** Another script or program to run in the same way. */
  program?: string[];
}

/** No CI variables, colours, proxies or host config files of this machine, and the reference servers on PATH. */
export function cleanEnv(home: string): NodeJS.ProcessEnv {
  const isForeign =
    /^(?:PATH|CI|GITHUB_.*|MCP_.*|FORCE_COLOR|NO_COLOR|XDG_.*|CODEX_HOME|COPILOT_HOME|GEMINI_CLI_HOME|APPDATA|(?:HTTPS?|NO|ALL)_PROXY)$/i;
  return {
    ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !isForeign.test(name))),
    PATH: `${join(ROOT, "node_modules", ".bin")}${delimiter}${process.env.PATH}`,
    HOME: home,
    USERPROFILE: home,
    GEMINI_CLI_SYSTEM_SETTINGS_PATH: join(home, "no-system-settings.json"),
  };
}

/** The command's process, which is killed when the test ends. On Windows too, `kill` reaches its signal handlers. */
export function spawnWorkbench(args: string[], { cwd = scratch().dir, env, program }: CliOptions = {}) {
  const takesMessages = IS_WINDOWS && !program;
  const preload = takesMessages ? ["--require", join(ROOT, "test", "fixtures", "signals-by-message.cjs")] : [];
  const [command, ...start] = program ?? [process.execPath, ...preload, WORKBENCH];
  const stdio = takesMessages ? (["pipe", "pipe", "pipe", "ipc"] as const) : "pipe";
  const child = spawn(command, [...start, ...args], { cwd, env: { ...cleanEnv(cwd), ...env }, stdio });
  if (takesMessages) {
    const kill = child.kill.bind(child);
    child.kill = (signal = "SIGTERM") => (signal === "SIGKILL" ? kill(signal) : child.send(signal, () => {}));
  }
  onTestFinished(() => void child.kill("SIGKILL"));
  return child;
}

/** Starts the command, for a test that watches or signals it while it runs. */
export function startWorkbench(args: string[], options: CliOptions = {}) {
  const child = spawnWorkbench(args, options);
  child.stdin.on("error", () => {}).end(options.input);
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

import { type ChildProcess, spawnSync } from "node:child_process";
import spawn from "cross-spawn";
import { tryParseJson } from "../../../../src/base/json/codec.js";
import { objectAt, textAt } from "../../../../src/base/json/value.js";
import { Problem, type ProblemData } from "../../../../src/base/report/problem.js";
import { formatDuration } from "../../../../src/base/text/escape.js";
import { shellLine } from "../../../../src/base/text/shell.js";
import { clip } from "../../../../src/services/reporters/common/printable.js";
import type { Reader } from "./answers.js";

const MOST_STDOUT = 256 * 1024 * 1024;
const MOST_STDERR = 4 * 1024 * 1024;
// Time for a suite's teardown.
const STOP_GRACE_MS = 15_000;

export interface Launch {
  command: string;
  args: string[];
  cwd: string;
  env: NodeJS.ProcessEnv;
}

/** One process of the command, started with `--json`. */
export class Invocation {
  /** Resolves when the process is gone, however that came about. */
  readonly ended: Promise<void>;
  readonly #child: ChildProcess;
  #stdout = "";
  #stderr = "";
  #fault: string | undefined;
  #killer: NodeJS.Timeout | undefined;

  constructor(private readonly launch: Launch) {
    const { command, args, cwd, env } = launch;
    // cross-spawn starts npm's .cmd shims on Windows, and quotes their arguments.
    this.#child = spawn(command, args, { cwd, env, stdio: ["ignore", "pipe", "pipe"], windowsHide: true });
    this.#child.stdout?.setEncoding("utf8").on("data", (chunk: string) => {
      if (this.#stdout.length <= MOST_STDOUT) this.#stdout += chunk;
      else this.#fault ??= `printed more than ${MOST_STDOUT / 1024 / 1024} MiB`;
      if (this.#fault) this.stop();
    });
    this.#child.stderr?.setEncoding("utf8").on("data", (chunk: string) => {
      this.#stderr = (this.#stderr + chunk).slice(-MOST_STDERR);
    });
    this.ended = new Promise<void>((resolve) => {
      this.#child.on("close", resolve).on("error", (error: NodeJS.ErrnoException) => {
        this.#fault ??= `could not be started (${error.code})`;
        resolve();
      });
    }).then(() => clearTimeout(this.#killer));
  }

  /** All of stdout. The exit code is ignored: a run with failures still has an answer. */
  async answer<T>(read: Reader<T>, limitMs?: number): Promise<T> {
    const giveUp = (): void => {
      this.#fault ??= `did not finish within ${formatDuration(limitMs ?? 0)}`;
      this.stop();
    };
    const timer = limitMs === undefined ? undefined : setTimeout(giveUp, limitMs);
    await this.ended;
    clearTimeout(timer);
    return this.#read(this.#stdout, read);
  }

  /** The first line of a command that keeps running. */
  async announcement<T>(read: Reader<T>): Promise<T> {
    const line = new Promise<void>((resolve) => {
      this.#child.stdout?.on("data", (chunk: string) => chunk.includes("\n") && resolve());
    });
    await Promise.race([line, this.ended]);
    return this.#read(this.#stdout.split("\n")[0] ?? "", read);
  }

  /** Sends SIGINT, so that teardown runs and partial results are printed. Windows has no such signal. */
  stop(): void {
    const { pid, exitCode, signalCode } = this.#child;
    if (pid === undefined || exitCode !== null || signalCode !== null || this.#killer) return;
    if (process.platform === "win32") spawnSync("taskkill", ["/pid", String(pid), "/t", "/f"], { windowsHide: true });
    else this.#child.kill("SIGINT");
    this.#killer = setTimeout(() => this.#child.kill("SIGKILL"), STOP_GRACE_MS);
  }

  /** What the command wrote to stderr. */
  get remarks(): string {
    return clip(this.#stderr.trimEnd(), 20_000);
  }

  /** Why there was no answer, using the command's own error message if it printed one. */
  get problem(): Problem {
    const error = objectAt(tryParseJson(this.#stderr.trimEnd().split("\n").at(-1) ?? ""), "error");
    if (!this.#fault && textAt(error, "code") && textAt(error, "message"))
      return new Problem(error as unknown as ProblemData);
    const { exitCode, signalCode } = this.#child;
    const ending = signalCode ? `was ended by ${signalCode}` : `exited with code ${exitCode}`;
    const what = this.#stdout ? "printed an answer that this extension cannot read" : ending;
    const { command, args } = this.launch;
    return new Problem({
      code: "internal",
      // The other arguments may hold a header's secret.
      message: `${shellLine([command, ...args.slice(0, 1)])} ${this.#fault ?? what}.`,
      help: "Check that it runs in a terminal, and that it is the MCP Workbench that this extension was built with.",
      evidence: Object.entries({ stderr: this.#stderr, stdout: this.#stdout })
        .filter(([, output]) => output !== "")
        .map(([label, output]) => ({ label, text: clip(output, 2000) })),
    });
  }

  #read<T>(output: string, read: Reader<T>): T {
    // A report wraps results that may already be nested as deeply as the user's limit allows.
    const value = this.#fault ? undefined : tryParseJson(output, Infinity);
    const answer = value === undefined ? undefined : read(value);
    if (answer === undefined) throw this.problem;
    return answer;
  }
}

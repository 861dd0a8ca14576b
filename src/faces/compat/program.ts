import { Command, CommanderError } from "commander";
import { FileGuard } from "../../base/files/write/guard.js";
import type { OutputKind } from "../../base/files/write/output-kinds.js";
import { removeIfStale } from "../../base/files/write/stale-reports.js";
import { type ProblemData, problemOf } from "../../base/report/problem.js";
import { isFailure, type Report } from "../../base/report/report.js";
import type { Redactor } from "../../base/secrets/redact.js";
import { en } from "../../base/text/locales/en/index.js";
import { VERSION } from "../../base/util/version.js";
import { interruptionBySignals } from "../terminal/lifetime.js";
import { Output } from "../terminal/output.js";

const BAD_USAGE = 2;

export interface Shell {
  files: FileGuard;
  output: Output;
  redactor: Redactor;
  signal: AbortSignal;
}

/** Runs a command's work, which gives the exit code. */
type Perform = (work: (shell: Shell) => Promise<number>) => Promise<void>;

export interface Program {
  name: string;
  redactor: Redactor;
  /** The flags that name report files. The originals write none after a fatal problem. */
  reports: Record<string, OutputKind>;
  define(program: Command, perform: Perform): void;
  /** Shows a fatal problem, and gives the exit code for it. */
  fail(problem: ProblemData, shell: Shell): number;
}

/** Runs one command line of a program that we replace, and ends the process. */
export async function runProgram({ name, redactor, reports, define, fail }: Program): Promise<never> {
  redactor.addEnvironment(process.env);
  const output = new Output(en, redactor, false);
  const shell: Shell = { files: new FileGuard(), output, redactor, signal: interruptionBySignals(output) };
  process.on("uncaughtException", (error) => process.exit(fail(problemOf(error), shell)));
  dropStaleReports(reports);
  let code = 0;
  // Positional options, so that `--server-arg --version` reaches the server.
  const program = new Command(name).version(VERSION).enablePositionalOptions().exitOverride();
  define(program, async (work) => {
    code = await work(shell);
  });
  try {
    await program.parseAsync();
  } catch (error) {
    code = error instanceof CommanderError ? error.exitCode && BAD_USAGE : fail(problemOf(error), shell);
  }
  await output.drain();
  if (output.failure) code = fail(output.failure.data, shell);
  process.exit(shell.signal.aborted ? shell.signal.reason : code);
}

/** It reads the words itself, since the command line may be the problem. Any other word may name an input. */
function dropStaleReports(reports: Program["reports"]): void {
  const guard = new FileGuard();
  const words = process.argv.slice(2).flatMap((word) => (word.startsWith("--") ? word.split(/=(.*)/s, 2) : word));
  for (const [index, word] of words.entries()) {
    const flag = words[index - 1] ?? "";
    const isOurs = Object.hasOwn(reports, flag) && words[index - 2] !== "--server-arg";
    const kind = isOurs ? reports[flag] : undefined;
    if (kind) removeIfStale(guard, word, kind);
    else guard.reads(word);
  }
}

/** The original programs judge by their cases alone: neither a finding nor a run of skips changes the exit code. */
export function passesAsOriginal({ interrupted, tests }: Report): boolean {
  return !interrupted && !tests.some(isFailure);
}

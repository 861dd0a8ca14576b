import { FileGuard } from "../../base/files/write/guard.js";
import { useOptionNames } from "../../base/report/advice.js";
import { problemOf, usageProblem } from "../../base/report/problem.js";
import { Redactor } from "../../base/secrets/redact.js";
import { loadMessages } from "../../base/text/messages.js";
import { VERSION } from "../../base/util/version.js";
import { type Config, loadConfig } from "../../services/config/config.js";
import { exitWithSignal, interruptionBySignals } from "../terminal/lifetime.js";
import { Output } from "../terminal/output.js";
import { type CommandLine, splitCommandLine } from "./command-line.js";
import { type Context, EXIT, type Exit, type ForwardedExit } from "./context.js";
import { type Parsed, PROGRAM, parseCommand, programHelp } from "./parse.js";
import { COMMANDS } from "./table/index.js";

const TAKE_FILES = ["run", "merge", "diff", "lint"];
const FILE_FLAGS = ["from", "suite", "compare", "serverConfig", "plugin"];

/** The input files that a command line names. A server's files are added once the server is known. */
function inputFiles(command: string, { args, flags }: Parsed): string[] {
  const named = Object.entries(flags).flatMap(([flag, value]: [string, unknown]) => {
    if (flag === "arguments") return String(value).replace(/^@/, "");
    return FILE_FLAGS.includes(flag) ? [value].flat().map(String) : [];
  });
  return TAKE_FILES.includes(command) ? [...args, ...named] : named;
}

type BaseContext = Omit<Context, "args" | "flags">;

/** Runs one command line and ends the process. This is the only place that exits or chooses the exit code. */
export async function main(argv: string[]): Promise<never> {
  useOptionNames();
  const line = splitCommandLine(argv);
  const redactor = new Redactor(!line.switches.has("--show-secrets"));
  redactor.addEnvironment(process.env);
  let configFailure: unknown;
  const config = await loadConfig().catch((error: unknown): Config => {
    configFailure = error;
    return {};
  });
  const messages = await loadMessages(
    line.values.get("--lang")?.at(-1) ?? (process.env.MCP_WORKBENCH_LANG || config.defaults?.lang),
  );
  const output = new Output(messages, redactor, line.switches.has("--json"));
  const isDetailed = line.switches.has("--detailed-exit-codes") || config.defaults?.detailedExitCodes;
  const signal = interruptionBySignals(output);

  const exitCodeOf = (exit: Exit): number => (signal.aborted ? signal.reason : isDetailed ? exit : Math.min(exit, 1));
  const fail = (error: unknown): number => {
    const problem = problemOf(error);
    output.fatal(problem, line.switches.has("--debug") && error instanceof Error ? error.stack : undefined);
    const isUsage = problem.code === "usage" || problem.code === "file";
    return exitCodeOf(isUsage ? EXIT.usage : problem.unreachable ? EXIT.unreachable : EXIT.failed);
  };
  process.on("uncaughtException", (error) => process.exit(fail(error)));

  const files = new FileGuard().reads(config.file, ...(config.plugins ?? []));
  const baseContext = { serverCommand: line.serverCommand, config, files, messages, output, redactor, signal };
  const stop = async (error: unknown): Promise<number> => {
    const { reportStopOf } = await import("./stopped-command.js");
    // If even the report flags cannot be parsed, there is no report to update.
    await reportStopOf(line, baseContext, problemOf(error)).catch(() => {});
    return fail(error);
  };

  let code: number;
  let fatalSignal: NodeJS.Signals | undefined;
  try {
    if (configFailure && !asksForHelp(line)) throw configFailure;
    const result = await dispatch(line, baseContext);
    code = typeof result === "object" ? result.code : exitCodeOf(result);
    if (typeof result === "object") fatalSignal = result.signal;
  } catch (error) {
    code = await stop(error);
  }
  await output.drain();
  if (output.failure) code = await stop(output.failure);
  if (fatalSignal) exitWithSignal(fatalSignal);
  // A plugin may have left a timer or a socket open.
  process.exit(code);
}

/** A plugin's command chooses its own exit code, which is passed on as it is. */
async function dispatch(line: CommandLine, baseContext: BaseContext): Promise<Exit | ForwardedExit> {
  const { output, messages, config } = baseContext;
  const isHelpCommand = line.name === "help";
  const name = isHelpCommand ? line.words.find((word) => COMMANDS.some((command) => command.name === word)) : line.name;
  if (name === undefined) {
    const isVersion = line.switches.has("--version") || line.switches.has("-V");
    if (!isVersion && !asksForHelp(line) && line.words.length + (line.serverCommand?.length ?? 0) > 0) {
      throw usageProblem("No command was given.", `See ${PROGRAM} --help.`);
    }
    if (isVersion || asksForHelp(line)) output.write(isVersion ? `${VERSION}\n` : programHelp(messages));
    else output.remark(programHelp(messages).trimEnd());
    return isVersion || asksForHelp(line) ? EXIT.ok : EXIT.usage;
  }
  const spec = COMMANDS.find((command) => command.name === name);
  if (!spec) return { code: await (await import("./plugin-command.js")).runPluginCommand(name, line, baseContext) };
  const parsed = parseCommand(spec, isHelpCommand ? ["--help"] : line.words, config, messages, (text) =>
    output.write(text),
  );
  if (!parsed) return EXIT.ok;
  baseContext.files.reads(...inputFiles(name, parsed));
  return (await spec.load())({ ...baseContext, ...parsed } as Context<never>);
}

function asksForHelp({ name, switches }: CommandLine): boolean {
  return name === "help" || switches.has("--help") || switches.has("-h");
}

import type { ProblemData } from "../../base/report/problem.js";
import type { CommandLine } from "./command-line.js";
import type { Context } from "./context.js";
import { parseCommand } from "./parse.js";
import { reportStop } from "./stopped-run.js";
import { COMMANDS } from "./table/index.js";

const REPORT_FLAG = /--(?:reporter|reporter-output|junit|sarif|html|json)(?: |$)/;

/** `reportStop` for a command line that may itself be the problem, so only its flags for reports are read. */
export async function reportStopOf(
  line: CommandLine,
  baseContext: Omit<Context, "args" | "flags">,
  problem: ProblemData,
): Promise<void> {
  const spec = COMMANDS.find(({ name }) => name === line.name);
  const options = (spec?.options ?? []).map((group) => ({
    ...group,
    options: group.options.filter(([flags]) => REPORT_FLAG.test(flags)),
  }));
  const hasReporters = options.some((group) => group.options.some(([flags]) => flags.includes("--junit")));
  if (!spec || !hasReporters || line.switches.has("--list-rules")) return;
  const { config, messages, files } = baseContext;
  const lenient = { ...spec, arguments: "[words...]", options, allowsUnknownOptions: true };
  const parsed = parseCommand(lenient, line.words, config, messages, () => {});
  if (!parsed) return;
  // Any other word may name an input, as --compare does.
  files.reads(...parsed.args.flatMap((word) => [word, word.slice(word.indexOf("=") + 1)]));
  await reportStop({ ...baseContext, ...parsed }, problem);
}

import { setFlagsFromString } from "node:v8";
import { flagFor } from "../../../base/report/advice.js";
import { usageProblem } from "../../../base/report/problem.js";
import { type CheckFlags, checkCommand } from "../check-command.js";
import type { Context, Exit } from "../context.js";
import { givenArguments } from "../given-arguments.js";
import { fixturesFrom, type HostFlags } from "../host-flags.js";
import { requireTarget } from "../target-flags.js";
import { suiteInput } from "./run.js";

type BenchFlags = CheckFlags & HostFlags & { tool?: string; arguments?: string; suite?: string };

type BenchContext = Context<BenchFlags>;

const ONLY_WITH = {
  tool: ["arguments", "force", "root", "sampling", "elicit", "logLevel"],
  suite: ["tags", "ids", "var"],
};

export async function benchCommand(context: BenchContext): Promise<Exit> {
  const { flags, output } = context;
  checkWorkload(context);
  // V8 may decide that the objects of a call live long. Its collector then pauses us for milliseconds, which would
  // be taken for the server's latency.
  setFlagsFromString("--no-allocation-site-pretenuring");
  const { exit } = await checkCommand("load", context, async (plugins) => {
    if (flags.suite !== undefined) return suiteInput(context, plugins);
    const call = { ...(await givenArguments(context.args, context)), onWarning: (text: string) => output.warn(text) };
    return { call, target: await requireTarget(context), fixtures: fixturesFrom(flags), logLevel: flags.logLevel };
  });
  return exit;
}

function checkWorkload({ flags, args: [word] }: BenchContext): void {
  if (flags.tool !== undefined && flags.suite !== undefined) throw usageProblem("Give --tool or --suite, not both.");
  if (flags.tool === undefined && flags.suite === undefined) {
    const guess = word && !word.includes("=") && `--${/\.(?:ya?ml|json)$/.test(word) ? "suite" : "tool"} ${word}`;
    const help = guess ? `Did you mean ${guess}?` : "Name a tool with --tool NAME, or a suite with --suite FILE.";
    throw usageProblem("There is nothing to measure.", help);
  }
  const other = flags.suite === undefined ? "suite" : "tool";
  const stray = ONLY_WITH[other].find((key) => flags[key as keyof BenchFlags] !== undefined);
  if (stray) throw usageProblem(`${flagFor(stray)} goes only with --${other}.`);
  if (other === "tool" && word !== undefined)
    throw usageProblem(`With --suite there is no place for "${word}".`, "Set a variable with --var name=value.");
}

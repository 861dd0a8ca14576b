import { usageProblem } from "../../../base/report/problem.js";
import { type CheckFlags, checkCommand } from "../check-command.js";
import type { Context, Exit } from "../context.js";
import { targetFrom, targetOrDefault } from "../target-flags.js";

export async function diffCommand(context: Context<CheckFlags & { base?: string }>): Promise<Exit> {
  const [before = context.config.contract, after] = context.args;
  if (before === undefined)
    throw usageProblem("No contract was given.", 'Name a snapshot, or set "contract" in workbench.config.yaml.');
  context.files.reads(before);
  const { exit } = await checkCommand("diff", context, async () => {
    const target = await (after === undefined && context.flags.base === undefined ? targetOrDefault : targetFrom)(
      context,
    );
    if (target && after !== undefined)
      throw usageProblem(`The new contract is given twice: by ${after} and by a server.`);
    if (!target && after === undefined && context.flags.base === undefined) {
      throw usageProblem(
        `There is nothing to compare ${before} with.`,
        "Name a second snapshot, a server (as in -- node server.js) or a git revision (as in --base main).",
      );
    }
    return { before, after, target, onFindings: (findings) => context.output.findings(findings) };
  });
  return exit;
}

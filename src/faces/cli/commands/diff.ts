import { usageProblem } from "../../../base/report/problem.js";
import { type CheckFlags, checkCommand } from "../check-command.js";
import type { Context, Exit } from "../context.js";
import { targetFrom } from "../target-flags.js";

export async function diffCommand(context: Context<CheckFlags & { base?: string }>): Promise<Exit> {
  const [before = "", after] = context.args;
  const { exit } = await checkCommand("diff", context, async () => {
    const target = await targetFrom(context);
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

import { advice } from "../../../base/report/advice.js";
import { LINT_RULES } from "../../../engines/lint/catalogue.js";
import type { LintOptions } from "../../../engines/lint/lint-contract.js";
import { UNCHECKED_RULES } from "../../../engines/lint/rules/unchecked.js";
import { select } from "../../../engines/lint/selection.js";
import { sourceText } from "../../../services/reporters/common/host-matrix.js";
import { type CheckFlags, checkCommand } from "../check-command.js";
import { type Context, EXIT, type Exit } from "../context.js";
import { requireTarget, serverNameOf, targetFrom } from "../target-flags.js";

type LintFlags = CheckFlags & Pick<LintOptions, "hosts" | "only" | "ignore" | "serverName"> & { listRules?: boolean };

export async function lintCommand(context: Context<LintFlags>): Promise<Exit> {
  const [{ flags }, [snapshot]] = [context, context.args];
  if (flags.listRules) return listRules(context);
  const { exit } = await checkCommand("lint", context, async () => ({
    snapshot,
    target: await (snapshot === undefined ? requireTarget : targetFrom)(context),
    serverName: flags.serverName ?? (snapshot === undefined ? serverNameOf(context) : undefined),
  }));
  return exit;
}

function listRules({ flags, output, messages }: Context<LintFlags>): Exit {
  const { hosts = ["all"], only, ignore } = flags;
  const { rules, isReported } = select({ hosts, only, ignore });
  const isNarrowed = (flags.hosts ?? only ?? ignore) !== undefined;
  const listed = isNarrowed ? rules.filter(({ id }) => isReported(id)) : LINT_RULES;
  const unchecked = isNarrowed ? [] : UNCHECKED_RULES;
  if (flags.json) {
    const data = listed.map(({ checkTool: _tool, checkServer: _server, rewrite: _rewrite, ...facts }) => ({
      ...facts,
      help: advice([facts.help]),
    }));
    output.json({ schemaVersion: 1, rules: data, unchecked });
    return EXIT.ok;
  }
  const { style } = output;
  const paint = { error: style.red, warning: style.yellow, note: style.cyan };
  for (const { id, level, kind, statement, source } of listed) {
    const facts = [kind, source && sourceText(source)].filter(Boolean).join(" · ");
    output.print(`${style.bold(id)}  ${paint[level](messages.common[level])}  ${style.dim(facts)}\n  ${statement}`);
  }
  if (unchecked.length > 0) output.print(`\n${messages.lint.unchecked}`);
  for (const { id, statement, source } of unchecked) {
    output.print(`${style.bold(id)}  ${style.dim(sourceText(source))}\n  ${statement}`);
  }
  return EXIT.ok;
}

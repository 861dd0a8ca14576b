import { usageProblem } from "../../../base/report/problem.js";
import type { Report } from "../../../base/report/report.js";
import { LINT_RULES } from "../../../engines/lint/catalogue.js";
import { lintServer, lintSnapshot } from "../../../engines/lint/lint.js";
import type { LintOptions } from "../../../engines/lint/lint-contract.js";
import { UNCHECKED_RULES } from "../../../engines/lint/rules/unchecked.js";
import { select } from "../../../engines/lint/selection.js";
import { sourceText } from "../../../services/reporters/common/host-matrix.js";
import { type ConnectionFlags, withConnectionOptions } from "../connection-flags.js";
import { type Context, EXIT, type Exit } from "../context.js";
import { pluginsFor } from "../load-plugins.js";
import { type ReportFlags, Reporting } from "../reporting.js";
import { requireTarget, type ServerFlags, targetFrom } from "../target-flags.js";

type LintFlags = ServerFlags &
  ConnectionFlags &
  ReportFlags &
  Pick<LintOptions, "hosts" | "only" | "ignore" | "maxTokens" | "serverName"> & { listRules?: boolean };

export async function lintCommand(context: Context<LintFlags>): Promise<Exit> {
  if (context.flags.listRules) return listRules(context);
  const reporting = new Reporting(context, await pluginsFor(context, context.flags.plugin));
  const report = await lint(context);
  // With this plan, a server that was never reached is a fatal error, as in every other command.
  if (report.tests.some(({ problem }) => problem?.unreachable)) {
    reporting.onEvent({ type: "plan", suites: report.suites.map(({ name }) => name), tests: report.total });
  }
  return reporting.finish(report);
}

async function lint(context: Context<LintFlags>): Promise<Report> {
  const { flags, args, redactor } = context;
  const { hosts, only, ignore, maxTokens, strict, protocolVersion, serverName = flags.server } = flags;
  const options = { hosts, only, ignore, maxTokens, strict, serverName, redactor, limits: flags.limit };
  const [file] = args;
  if (file === undefined) {
    const target = await requireTarget(context);
    return withConnectionOptions(context, (common) => lintServer(target, { ...common, ...options, protocolVersion }));
  }
  if (await targetFrom(context)) throw usageProblem("Both a snapshot and a server were given.", "Lint one at a time.");
  return lintSnapshot(file, options);
}

function listRules({ flags, output, messages }: Context<LintFlags>): Exit {
  const { hosts = ["all"], only, ignore } = flags;
  const { rules, isReported } = select({ hosts, only, ignore });
  const isNarrowed = (flags.hosts ?? only ?? ignore) !== undefined;
  const listed = isNarrowed ? rules.filter(({ id }) => isReported(id)) : LINT_RULES;
  const unchecked = isNarrowed ? [] : UNCHECKED_RULES;
  if (flags.json) {
    const data = listed.map(({ checkTool: _tool, checkServer: _server, rewrite: _rewrite, ...facts }) => facts);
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

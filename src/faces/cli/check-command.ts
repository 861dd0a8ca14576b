import { usageProblem } from "../../base/report/problem.js";
import type { Report } from "../../base/report/report.js";
import type { CommonInput } from "../../engines/check/context.js";
import { CHECKS, type CheckName, type InputOf } from "../../engines/check/registry.js";
import { runCheck } from "../../engines/check/run-check.js";
import { configFor } from "../../services/config/config.js";
import { type RULE_OPTIONS, type ValuesOf, valuesIn } from "../../services/config/options.js";
import type { Plugins } from "../../services/config/plugins.js";
import { type ConnectionFlags, withConnectionOptions } from "./connection-flags.js";
import type { Context, Exit } from "./context.js";
import { pluginsFor } from "./load-plugins.js";
import { type ReportFlags, Reporting } from "./reporting.js";
import type { ServerFlags } from "./target-flags.js";

export type CheckFlags = ServerFlags &
  Omit<ConnectionFlags, "protocolVersion"> &
  ReportFlags &
  ValuesOf<typeof RULE_OPTIONS> & { watch?: boolean };

/** Runs a check with the flags of its table and with `input`, and writes its reports. */
export async function checkCommand<Name extends CheckName>(
  name: Name,
  context: Context<CheckFlags>,
  input: (plugins: Plugins, reporting: Reporting) => Promise<InputOf<Name> & CommonInput>,
  loaded?: Plugins,
  run: typeof runCheck<Name> = runCheck,
): Promise<{ report: Report; exit: Exit }> {
  const { flags, files, output, messages } = context;
  const config = configFor(context.config, context.flags.server);
  const { baseline = config.baseline, updateBaseline } = flags;
  if (updateBaseline && flags.watch)
    throw usageProblem("--watch does not go with --update-baseline.", "It would accept each new fault.");
  files.reads(baseline);
  const plugins = loaded ?? (await pluginsFor(context, flags.plugin));
  const reporting = new Reporting(context, plugins);
  const given = { ...valuesIn(CHECKS[name].options, flags), ...(await input(plugins, reporting)) };
  const project = { config, files, isOnlyRun: true };
  const report = await withConnectionOptions(context, ({ redactor, signal, trace }) =>
    run(name, { ...given, redactor, signal, trace, onEvent: reporting.onEvent }, project),
  );
  // A plugin's reporter is told the suite or the snapshot, if there is just one.
  const read = new Set(name === "conformance" || name === "lint" ? [] : report.suites.map(({ file }) => file));
  const exit = await reporting.finish(report, (read.size === 1 && [...read][0]) || undefined);
  if (updateBaseline && baseline && !report.interrupted && !flags.json)
    output.remark(output.errorStyle.dim(messages.common.wrote(baseline)));
  return { report, exit };
}

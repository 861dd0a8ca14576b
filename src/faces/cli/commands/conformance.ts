import type { Report } from "../../../base/report/report.js";
import type { ConformanceOptions } from "../../../engines/conformance/options.js";
import { type ListedRule, listRules } from "../../../engines/conformance/reference.js";
import type { Style } from "../../../services/reporters/terminal/style.js";
import { type ConnectionFlags, withConnectionOptions } from "../connection-flags.js";
import { type Context, EXIT, type Exit } from "../context.js";
import { refuseWithTrace } from "../from-trace.js";
import { pluginsFor } from "../load-plugins.js";
import { type ReportFlags, Reporting } from "../reporting.js";
import { requireTarget, type ServerFlags, waysGiven } from "../target-flags.js";

type SameAsOptions = "protocolVersion" | "only" | "ignore" | "allowTools" | "baseline" | "updateBaseline";

interface ConformanceFlags
  extends ServerFlags,
    Omit<ConnectionFlags, "protocolVersion">,
    ReportFlags,
    Pick<ConformanceOptions, SameAsOptions> {
  from?: string;
  listRules?: boolean;
  allowOrigin?: string[];
}

export async function conformanceCommand(context: Context<ConformanceFlags>): Promise<Exit> {
  const { flags, output, messages } = context;
  if (flags.listRules) {
    const rules = listRules(flags);
    if (flags.json) output.json({ rules });
    else output.print(drawRules(rules, output.style));
    return EXIT.ok;
  }
  const { from, baseline, updateBaseline } = flags;
  if (updateBaseline && baseline) context.files.check(baseline, "baseline");
  else context.files.reads(baseline);
  const reporting = new Reporting(context, await pluginsFor(context, flags.plugin));
  const report = await (from === undefined ? checkLive(context, reporting) : checkRecorded(from, context));
  const exit = await reporting.finish(report);
  if (updateBaseline && baseline && !report.interrupted && !flags.json) {
    output.remark(output.errorStyle.dim(messages.common.wrote(baseline)));
  }
  return exit;
}

async function checkLive(context: Context<ConformanceFlags>, { onEvent }: Reporting): Promise<Report> {
  const { flags, config } = context;
  const target = await requireTarget(context);
  const { checkServer } = await import("../../../engines/conformance/check.js");
  const { protocolVersion, only, ignore, allowTools, baseline, updateBaseline, strict } = flags;
  return withConnectionOptions(context, (common) =>
    checkServer(target, {
      ...common,
      ...{ protocolVersion, only, ignore, allowTools, baseline, updateBaseline, strict },
      allowOrigins: flags.allowOrigin,
      toolArguments: config.toolArguments,
      onEvent,
    }),
  );
}

async function checkRecorded(file: string, context: Context<ConformanceFlags>): Promise<Report> {
  const { flags, redactor, signal } = context;
  const [server = ""] = waysGiven(context);
  refuseWithTrace({ [server]: server, "--allow-origin": flags.allowOrigin, "--trace-file": flags.traceFile });
  const { checkTrace } = await import("../../../engines/conformance/trace/check-trace.js");
  const { only, ignore, baseline, updateBaseline, strict, limit: limits } = flags;
  return checkTrace(file, { only, ignore, baseline, updateBaseline, strict, limits, redactor, signal });
}

function drawRules(rules: ListedRule[], style: Style): string {
  const { common, conformance } = style.messages;
  const width = Math.max(...rules.map(({ id }) => id.length));
  const lines = rules.flatMap(({ id, section, level, requirement }, index) => [
    ...(section === rules[index - 1]?.section ? [] : [style.bold(conformance.sections[section] ?? section)]),
    `  ${id.padEnd(width)}  ${(level === "error" ? style.red : style.yellow)(common[level].padEnd(7))}  ${style.dim(requirement)}`,
  ]);
  return lines.join("\n");
}

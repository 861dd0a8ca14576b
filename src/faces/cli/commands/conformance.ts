import type { ConformanceOptions } from "../../../engines/conformance/options.js";
import { type ListedRule, listRules } from "../../../engines/conformance/reference.js";
import type { Style } from "../../../services/reporters/terminal/style.js";
import { type CheckFlags, checkCommand } from "../check-command.js";
import { type Context, EXIT, type Exit } from "../context.js";
import { refuseWithTrace } from "../from-trace.js";
import { requireTarget, waysGiven } from "../target-flags.js";

type ConformanceFlags = CheckFlags &
  Pick<ConformanceOptions, "from"> & {
    listRules?: boolean;
    allowOrigin?: string[];
  };

export async function conformanceCommand(context: Context<ConformanceFlags>): Promise<Exit> {
  const { flags, output } = context;
  if (flags.listRules) {
    const rules = listRules(flags);
    if (flags.json) output.json({ rules });
    else output.print(drawRules(rules, output.style));
    return EXIT.ok;
  }
  const { from } = flags;
  const { exit } = await checkCommand("conformance", context, async () => {
    if (from === undefined) return { target: await requireTarget(context) };
    const [server = ""] = waysGiven(context);
    refuseWithTrace({ [server]: server, "--allow-origin": flags.allowOrigin, "--trace-file": flags.traceFile });
    return {};
  });
  return exit;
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

import { usageProblem } from "../../../base/report/problem.js";
import { printableLine } from "../../../services/reporters/common/printable.js";
import { FORMATS } from "../../../services/reporters/formats.js";
import { type Context, EXIT, type Exit } from "../context.js";
import { pluginsFor } from "../load-plugins.js";

interface Entry {
  name: string;
  description?: string;
  /** Absent for what is built in. */
  plugin?: string;
}

export async function pluginsCommand(context: Context<{ plugin?: string[] }>): Promise<Exit> {
  const { args, flags, output, messages } = context;
  if (args[0] !== undefined && args[0] !== "list")
    throw usageProblem(`plugins has no action "${args[0]}".`, "Use plugins list.");
  const plugins = await pluginsFor(context, flags.plugin);
  const entry = ({ name, description, plugin }: Entry): Entry => ({ name, description, plugin });
  const lists: Record<"reporters" | "commands" | "assertions", Entry[]> = {
    reporters: [...["terminal", ...Object.keys(FORMATS)].map((name) => ({ name })), ...plugins.reporters.map(entry)],
    commands: plugins.commands.map(entry),
    assertions: plugins.assertions.map(({ kind, description, plugin }) => ({ name: kind, description, plugin })),
  };
  const { style } = output;
  const line = ({ name, description = "", plugin = messages.suite.builtIn }: Entry): string =>
    `  ${printableLine(name, 60).padEnd(12)} ${style.dim(`(${printableLine(plugin, 60)})`)} ${printableLine(description, 200)}`.trimEnd();
  const sections = (["reporters", "commands", "assertions"] as const).map(
    (list) => `${style.bold(messages.suite[list])}\n${lists[list].map(line).join("\n") || `  ${messages.suite.none}`}`,
  );
  if (flags.json) output.json(lists);
  else output.print(sections.join("\n\n"));
  return EXIT.ok;
}

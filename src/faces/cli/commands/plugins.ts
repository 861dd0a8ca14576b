import { isProblem, messageOf, Problem, usageProblem } from "../../../base/report/problem.js";
import { closest } from "../../../base/text/suggest.js";
import { printableLine } from "../../../services/reporters/common/printable.js";
import { FORMATS } from "../../../services/reporters/formats.js";
import type { CommandLine } from "../command-line.js";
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

/** Runs a command that is not ours, if a plugin has it. Returns its exit code. */
export async function runPluginCommand(
  name: string,
  line: CommandLine,
  context: Omit<Context, "args" | "flags">,
): Promise<number> {
  const { commands } = await pluginsFor(context, line.values.get("--plugin"));
  const command = commands.find((each) => each.name === name);
  if (!command) {
    const nearest = closest(name, [...Object.keys(context.messages.commands), ...commands.map((each) => each.name)]);
    throw usageProblem(
      `Unknown command "${name}".`,
      nearest ? `Did you mean "${nearest}"?` : "See mcp-workbench --help.",
    );
  }
  try {
    const code = await command.run(pluginArguments(line));
    // The system keeps only the low byte, which would turn 256 into a success.
    return typeof code !== "number" ? 0 : Number.isInteger(code) && code >= 0 && code < 256 ? code : 1;
  } catch (error) {
    if (isProblem(error)) throw error;
    throw new Problem({
      code: "internal",
      message: `The command "${name}" of ${command.plugin} failed: ${messageOf(error)}`,
    });
  }
}

/** `--name value`, `--name=value` and a bare `--name` become options. All else is an argument. */
function pluginArguments({ words, serverCommand = [] }: CommandLine): {
  args: string[];
  options: Record<string, string | boolean>;
} {
  const args: string[] = [];
  const options = new Map<string, string | boolean>();
  for (let index = 0; index < words.length; index++) {
    const [word = "", next] = [words[index], words[index + 1]];
    const [, option, inline] = /^--([^=]+)(?:=(.*))?$/s.exec(word) ?? [];
    const takesNext = inline === undefined && next !== undefined && !next.startsWith("--") && option !== "json";
    if (option === undefined) args.push(word);
    else options.set(option, inline ?? (takesNext ? (words[++index] as string) : true));
  }
  options.delete("plugin");
  return { args: [...args, ...serverCommand], options: Object.fromEntries(options) };
}

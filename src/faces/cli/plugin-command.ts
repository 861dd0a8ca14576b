import { isProblem, messageOf, Problem, usageProblem } from "../../base/report/problem.js";
import { closest } from "../../base/text/suggest.js";
import type { CommandLine } from "./command-line.js";
import type { Context } from "./context.js";
import { pluginsFor } from "./load-plugins.js";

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

import { shellLine } from "../../base/text/shell.js";
import { CHECKS, type CheckName } from "../../engines/check/registry.js";
import { flagOf, type Option } from "../../services/config/options.js";
import type { ChosenServer } from "./kernel/state.js";

/** The command that does the same in the user's shell, with a variable in place of each secret. */
export async function commandLine(words: (string | undefined | false)[], server?: ChosenServer): Promise<string> {
  const own = shellLine(["mcp-workbench", ...words.filter((word) => typeof word === "string")]);
  if (!server) return own;
  if (server.name !== undefined) return `${own} ${shellLine(["--server", server.name])}`;
  return [own, ...(await import("../../wire/target/target-words.js")).targetWords(server.target)].join(" ");
}

/** The command of a check, with a flag for each of these options that has a value. */
export function checkWords(name: CheckName, values: Record<string, unknown>, ...args: string[]): string[] {
  const { command, options } = CHECKS[name];
  const flags = Object.entries<Option>(options).flatMap(([key, option]) => {
    const [flag, value = ""] = [flagOf(option), values[key]];
    if (option.kind === "switch") return value ? flag : [];
    const texts = option.kind === "texts" ? [value].flat() : [value];
    return texts.flatMap((text) => (String(text) === "" ? [] : [flag, String(text)]));
  });
  return [command, ...args, ...flags];
}

import { shellLine } from "../../base/text/escape.js";
import type { ChosenServer } from "./kernel/state.js";

/** The command that does the same in a POSIX shell, with a variable in place of each secret. */
export async function commandLine(words: (string | undefined | false)[], server?: ChosenServer): Promise<string> {
  const own = shellLine(["mcp-workbench", ...words.filter((word) => typeof word === "string")]);
  if (!server) return own;
  if (server.name !== undefined) return `${own} ${shellLine(["--server", server.name])}`;
  return [own, ...(await import("../../wire/target/target-words.js")).targetWords(server.target)].join(" ");
}

/** A flag and its value, if it has one. A list is joined by commas. */
export function flag(name: string, value: string | number | string[] | undefined): string[] {
  return value === undefined || String(value) === "" ? [] : [name, String(value)];
}

import { type JsonObject, textAt } from "../../base/json/value.js";
import { claimsReadOnly } from "../../wire/protocol/annotations.js";

/** Names to offer for `--allow-tools`. A name that is listed twice is read-only only if each listing says so. */
export function toolsToAllow(tools: JsonObject[]): { readOnly: string[]; others: string[] } {
  // A name that reads as a glob or a list would allow more than itself.
  const namesOf = (some: JsonObject[]): Set<string> =>
    new Set(some.flatMap((tool) => textAt(tool, "name") ?? []).filter((name) => /^\w[\w./:-]*$/.test(name)));
  const others = namesOf(tools.filter((tool) => !claimsReadOnly(tool)));
  return { readOnly: [...namesOf(tools)].filter((name) => !others.has(name)), others: [...others] };
}

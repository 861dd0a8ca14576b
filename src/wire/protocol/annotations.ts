import { type Json, type JsonObject, textAt, valueAt } from "../../base/json/value.js";

/** The server's own claim. It may narrow what the user allows, and never adds to it. */
export function claimsReadOnly(tool: JsonObject): boolean {
  return valueAt(tool, "annotations", "readOnlyHint") === true && !claimsDestructive(tool);
}

export function claimsDestructive(tool: JsonObject): boolean {
  return valueAt(tool, "annotations", "destructiveHint") === true;
}

/** Whether the tool explicitly says that it changes things. A missing hint does not count. */
export function admitsWriting(tool: JsonObject): boolean {
  return valueAt(tool, "annotations", "readOnlyHint") === false || claimsDestructive(tool);
}

export function taskSupportOf(tool: Json | undefined): string {
  return textAt(tool, "execution", "taskSupport") ?? "forbidden";
}

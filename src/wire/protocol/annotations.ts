import { type JsonObject, valueAt } from "../../base/json/value.js";

/** The server's own claim. It may narrow what the user allows, and never adds to it. */
export function claimsReadOnly(tool: JsonObject): boolean {
  return valueAt(tool, "annotations", "readOnlyHint") === true && !claimsDestructive(tool);
}

export function claimsDestructive(tool: JsonObject): boolean {
  return valueAt(tool, "annotations", "destructiveHint") === true;
}

/** Whether the tool says outright that it changes things. Silence is no such statement. */
export function admitsWriting(tool: JsonObject): boolean {
  return valueAt(tool, "annotations", "readOnlyHint") === false || claimsDestructive(tool);
}

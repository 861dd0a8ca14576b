import { escapePlaceholders } from "../../../base/files/shape/placeholders.js";
import { type Json, mapChildren } from "../../../base/json/value.js";

/** A value as a suite has it. A secret becomes its variable, and a server's "${{ env.SECRET }}" stays those characters. */
export function literal(value: Json, secrets?: ReadonlyMap<string, string>): Json {
  if (typeof value !== "string") return mapChildren(value, (child) => literal(child, secrets));
  return secrets?.has(value) ? `\${{ env.${secrets.get(value)} }}` : escapePlaceholders(value);
}

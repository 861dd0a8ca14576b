// The parts of alternatives.ts that run a schema's patterns, which only Node can do under a time limit.
import { entriesOf, type Json, type JsonObject, objectAt, valueAt } from "../../json/value.js";
import { TimeLimitError, withinTime } from "../../text/bounded.js";
import { DEFAULT_LIMITS } from "../../util/limits.js";
import { requiredOf } from "./alternatives.js";
import { patternSchemasFor } from "./pattern.js";

export * from "./alternatives.js";

/** The schema of each named property. One that only `required` names has the schema `true`. */
export function propertiesOf(alternative: JsonObject): Map<string, Json> {
  const properties = new Map(entriesOf(objectAt(alternative, "properties") ?? {}));
  for (const name of requiredOf(alternative)) {
    if (!properties.has(name)) properties.set(name, unnamedSchema(alternative, name) ?? true);
  }
  return properties;
}

/** The schema that a key has by its name, by a pattern or as an additional property. */
export function propertySchema(alternative: JsonObject, key: string): Json | undefined {
  const schema = valueAt(objectAt(alternative, "properties"), key) ?? unnamedSchema(alternative, key);
  return schema ?? (requiredOf(alternative).includes(key) ? true : undefined);
}

function unnamedSchema(alternative: JsonObject, key: string): Json | undefined {
  if (alternative.patternProperties === undefined) return alternative.additionalProperties;
  try {
    const allOf = withinTime(DEFAULT_LIMITS.patternMs, () => patternSchemasFor(alternative, key));
    return allOf.length > 0 ? { allOf } : alternative.additionalProperties;
  } catch (error) {
    // A broken pattern is for the validator to report.
    if (error instanceof SyntaxError || error instanceof TimeLimitError) return undefined;
    throw error;
  }
}

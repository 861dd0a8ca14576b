import { childrenOf, entriesOf, type Json, listAt, objectAt, valueAt } from "../../json/value.js";
import type { Redactor } from "../../secrets/redact.js";

/** The names of the properties, at any depth, that a schema marks as passwords or as write-only. */
export function passwordFields(schema: Json): string[] {
  const own = entriesOf(objectAt(schema, "properties") ?? {}).filter(([, property]) => isPassword(property));
  return [...own.map(([name]) => name), ...childrenOf(schema).flatMap(passwordFields)];
}

/** What a value holds under these names, at any depth. */
export function valuesNamed(value: Json | undefined, names: string[]): Json[] {
  const own = names.map((name) => valueAt(value, name)).filter((found) => found !== undefined);
  return [...own, ...childrenOf(value).flatMap((child) => valuesNamed(child, names))];
}

/** Teaches the redactor the secret arguments: those with a secret-looking name, and those that the schema marks. */
export function learnArguments(redactor: Redactor, values: Json | undefined, schema: Json = null): void {
  redactor.addData(values);
  for (const name of new Set(passwordFields(schema)))
    for (const value of valuesNamed(values, [name])) if (typeof value === "string") redactor.addField(name, value);
}

function isPassword(schema: Json): boolean {
  if (valueAt(schema, "format") === "password" || valueAt(schema, "writeOnly") === true) return true;
  return listAt(schema, "anyOf").some(isPassword);
}

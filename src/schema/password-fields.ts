import { childrenOf, entriesOf, type Json, listAt, objectAt, valueAt } from "../json/value.js";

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

function isPassword(schema: Json): boolean {
  if (valueAt(schema, "format") === "password" || valueAt(schema, "writeOnly") === true) return true;
  return listAt(schema, "anyOf").some(isPassword);
}

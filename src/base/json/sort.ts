import { isObject, type Json, type JsonObject, setOwn } from "./value.js";

export function sortObject(object: JsonObject, leading: readonly string[] = []): JsonObject {
  const sorted: JsonObject = {};
  for (const key of [...leading, ...Object.keys(object).sort()]) {
    const value = object[key];
    if (value !== undefined && !Object.hasOwn(sorted, key)) setOwn(sorted, key, sortKeys(value));
  }
  return sorted;
}

/** Arrays keep their order, which may mean something: the members of a tuple, the arguments of a prompt. */
export function sortKeys(value: Json): Json {
  if (Array.isArray(value)) return value.map(sortKeys);
  return isObject(value) ? sortObject(value) : value;
}

/** By code unit, since the order of `localeCompare` depends on the machine. */
export function compareText(a: string, b: string): number {
  return a < b ? -1 : a > b ? 1 : 0;
}

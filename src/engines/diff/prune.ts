import { jsonEqual } from "../../base/json/equal.js";
import { isObject, type Json, type JsonObject, listAt, setOwn, valueAt } from "../../base/json/value.js";

// With only these keywords, properties are independent of each other.
const PLAIN = new Set(["type", "properties", "required", "additionalProperties", "title", "description", "$schema"]);

/**
 * Both schemas without their identical optional properties, which are most of a large one. Those contain no change, and
 * no witness needs them.
 */
export function withoutSharedOptions(before: Json, after: Json): [Json, Json] {
  if (!isPlainObject(before) || valueAt(before, "$schema") !== valueAt(after, "$schema")) return [before, after];
  // Dropped parts are in both, so any reference appears in the whole of one schema or the rest of the other.
  const pruned = prune(before, after);
  return refers(before) || refers(pruned[1]) ? [before, after] : pruned;
}

function prune(before: Json, after: Json): [Json, Json] {
  if (!isPlainObject(before) || !isPlainObject(after)) return [before, after];
  const required = [...listAt(before.required), ...listAt(after.required)];
  const [olds, news]: [JsonObject, JsonObject] = [{}, {}];
  for (const key of new Set([...Object.keys(before.properties), ...Object.keys(after.properties)])) {
    let [old, now] = [valueAt(before.properties, key), valueAt(after.properties, key)];
    if (!required.includes(key) && jsonEqual(old, now)) continue;
    if (old !== undefined && now !== undefined) [old, now] = prune(old, now);
    if (old !== undefined) setOwn(olds, key, old);
    if (now !== undefined) setOwn(news, key, now);
  }
  return [
    { ...before, properties: olds },
    { ...after, properties: news },
  ];
}

function isPlainObject(schema: Json): schema is JsonObject & { properties: JsonObject } {
  if (!isObject(schema) || !isObject(schema.properties) || schema.additionalProperties) return false;
  return Object.keys(schema).every((keyword) => PLAIN.has(keyword));
}

function refers(schema: Json): boolean {
  return /"\$(?:ref|dynamicRef|recursiveRef)"/.test(JSON.stringify(schema));
}

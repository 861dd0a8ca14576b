import { jsonEqual } from "../../json/equal.js";
import {
  entriesOf,
  isNumber,
  isObject,
  type Json,
  type JsonObject,
  listAt,
  setOwn,
  valueAt,
} from "../../json/value.js";
import { compareNumbers } from "./numbers.js";
import { declaredTypes, type TypeName } from "./types.js";

/**
 * Merges two schemas, or gives undefined if they plainly conflict. Good for generating a value, not for validating one:
 * where two keywords cannot be combined, such as two patterns, the first wins.
 */
export function mergeSchemas(first: JsonObject, second: JsonObject): JsonObject | undefined {
  if (first.const !== undefined && second.const !== undefined && !jsonEqual(first.const, second.const))
    return undefined;
  const merged = combine(first, second, mergeKeyword);
  const isImpossible = [merged.type, merged.enum].some((list) => Array.isArray(list) && list.length === 0);
  return isImpossible ? undefined : merged;
}

function combine(first: JsonObject, second: JsonObject, both: (key: string, a: Json, b: Json) => Json): JsonObject {
  const combined = { ...first };
  for (const [key, value] of entriesOf(second)) {
    const existing = valueAt(first, key);
    setOwn(combined, key, existing === undefined ? value : both(key, existing, value));
  }
  return combined;
}

function mergeKeyword(keyword: string, a: Json, b: Json): Json {
  if (keyword === "type") return sharedTypes(declaredTypes({ type: a }), declaredTypes({ type: b }));
  if (keyword === "enum") return listAt(a).filter((choice) => listAt(b).some((other) => jsonEqual(choice, other)));
  if (keyword === "required") return [...new Set([...listAt(a), ...listAt(b)])];
  if (keyword === "properties" || keyword === "patternProperties") {
    return isObject(a) && isObject(b) ? combine(a, b, (_, x, y) => ({ allOf: [x, y] })) : a;
  }
  if (keyword === "items" || keyword === "additionalProperties") {
    if (a === false || b === false) return false;
    return Array.isArray(a) || Array.isArray(b) ? a : { allOf: [a, b] };
  }
  if (!isNumber(a) || !isNumber(b)) return a;
  if (/^(?:min|exclusiveMin)/.test(keyword)) return compareNumbers(a, b) < 0 ? b : a;
  if (/^(?:max|exclusiveMax)/.test(keyword)) return compareNumbers(a, b) > 0 ? b : a;
  return a;
}

function sharedTypes(a: TypeName[], b: TypeName[]): TypeName[] {
  const isIn = (list: TypeName[], type: TypeName): boolean =>
    list.includes(type) || (type === "integer" && list.includes("number"));
  return [...new Set([...a, ...b])].filter((type) => isIn(a, type) && isIn(b, type));
}

import { jsonEqual } from "../../json/equal.js";
import { isObject, type Json, type JsonObject, listAt, valueAt } from "../../json/value.js";
import { shapeOf } from "../model/vocabulary.js";
import { ANNOTATIONS } from "./normalize.js";

const MOST_WRAPPERS = 32;

/** Whether two normal schemas have the same constraints, keyword for keyword. */
export function sameSchema(first: Json, second: Json): boolean {
  const assumed = new Map<JsonObject, Set<JsonObject>>();

  function same(left: Json | undefined, right: Json | undefined): boolean {
    const [a, b] = [unwrap(left), unwrap(right)];
    if (a === b) return true;
    if (!isObject(a) || !isObject(b)) return false;
    const partners = assumed.get(a) ?? new Set();
    if (partners.has(b)) return true;
    assumed.set(a, partners.add(b));
    const keywords = constraintsOf(a);
    return keywords.length === constraintsOf(b).length && keywords.every((key) => sameKeyword(key, a[key], b[key]));
  }

  function sameKeyword(keyword: string, a: Json | undefined, b: Json | undefined): boolean {
    const shape = shapeOf(keyword, "2020-12");
    if (shape === "schema") return same(a, b);
    if (shape !== "schemaList" && shape !== "schemaMap" && shape !== "patternMap") return jsonEqual(a, b);
    if (!a || !b) return false;
    const steps = Array.isArray(a) ? [...a.keys()] : Object.keys(a);
    return steps.length === Object.keys(b).length && steps.every((step) => same(valueAt(a, step), valueAt(b, step)));
  }

  return same(first, second);
}

/** Strips wrappers that only refer to another schema. A schema with no constraints becomes `true`. */
export function unwrap(schema: Json | undefined): Json | undefined {
  let inner = schema;
  for (let layer = 0; layer < MOST_WRAPPERS && isObject(inner); layer++) {
    if (inner.type !== undefined) break;
    const { length } = constraintsOf(inner);
    if (length === 0) return true;
    if (length > 1 || listAt(inner.allOf).length !== 1) break;
    [inner] = listAt(inner.allOf);
  }
  return inner;
}

function constraintsOf(schema: JsonObject): string[] {
  return Object.keys(schema).filter((keyword) => !ANNOTATIONS.has(keyword));
}

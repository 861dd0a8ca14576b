// Reads a schema in order to choose a value. It tolerates faults, never loads the validator, and runs in a browser too.
import { isObject, type Json, type JsonObject, jsonType, listAt, valueAt } from "../../json/value.js";
import { documentOf } from "./document.js";
import { mergeSchemas } from "./merge.js";
import { declaredTypes, type TypeName } from "./types.js";

const MOST_ALTERNATIVES = 256;
const MOST_DEPTH = 32;
const MOST_VISITS = 5000;

/** What the `$ref` of a part of `root` points to, if that is inside `root`. */
export function resolveRef(schema: JsonObject, root: Json): Json | undefined {
  const resolution = schema.$ref === undefined ? undefined : documentOf(root).resolve(schema, "$ref");
  return resolution && "target" in resolution ? resolution.target : undefined;
}

/**
 * The forms that a value may take, each with no top-level `$ref`, `allOf`, `anyOf` or `oneOf`. The other functions here
 * take one of these. `false` has none; a broken or too deep reference adds no constraint.
 */
export function alternativesOf(schema: Json | undefined, root: Json): JsonObject[] {
  let visits = 0;
  function flatten(part: Json | undefined, trail: Json[]): JsonObject[] {
    if (part === false || (isObject(part) && trail.includes(part))) return [];
    if (!isObject(part) || trail.length >= MOST_DEPTH || ++visits > MOST_VISITS) return [{}];
    if (!("$ref" in part || "allOf" in part || "anyOf" in part || "oneOf" in part)) return [part];
    const { $ref, allOf, anyOf, oneOf, ...own } = part;
    const inner = (child: Json | undefined): JsonObject[] => flatten(child, [...trail, part]);
    const unions = [listAt(anyOf), listAt(oneOf)].filter((branches) => branches.length > 0);
    const demands = [resolveRef(part, root), ...listAt(allOf)].map(inner);
    return [...demands, ...unions.map((branches) => branches.flatMap(inner))].reduce(everyPairing, [own]);
  }
  return flatten(schema, []);
}

function everyPairing(firsts: JsonObject[], seconds: JsonObject[]): JsonObject[] {
  const merged: JsonObject[] = [];
  for (const first of firsts) {
    merged.push(...seconds.map((second) => mergeSchemas(first, second)).filter(isObject));
    if (merged.length >= MOST_ALTERNATIVES) break;
  }
  return merged.slice(0, MOST_ALTERNATIVES);
}

/** The values of `const` or `enum`, if the alternative allows only those. */
export function choicesOf(alternative: JsonObject): Json[] | undefined {
  if (alternative.const !== undefined) return [alternative.const];
  return Array.isArray(alternative.enum) ? alternative.enum : undefined;
}

/** The types declared, or else implied by choices, properties or items. Empty if nothing constrains the type. */
export function typesOf(alternative: JsonObject): TypeName[] {
  const declared = declaredTypes(alternative);
  if (declared.length > 0) return declared;
  const choices = choicesOf(alternative);
  if (choices) return [...new Set(choices.map(jsonType))];
  if (alternative.properties ?? alternative.additionalProperties ?? alternative.patternProperties) return ["object"];
  return (alternative.items ?? alternative.prefixItems) ? ["array"] : [];
}

export function requiredOf(alternative: JsonObject): string[] {
  return listAt(alternative, "required").filter((name) => typeof name === "string");
}

/** Whether an object is meant to have undeclared keys. Merely not forbidding them does not count. */
export function isMap({ properties, additionalProperties, patternProperties, propertyNames }: JsonObject): boolean {
  if (patternProperties !== undefined) return true;
  if (additionalProperties === false) return false;
  if (properties === undefined || propertyNames !== undefined) return true;
  const isEmpty = (value: Json): boolean => !isObject(value) || Object.keys(value).length === 0;
  return additionalProperties !== undefined && (isEmpty(properties) || !isEmpty(additionalProperties));
}

export function itemSchema({ prefixItems, items, additionalItems }: JsonObject, index: number): Json | undefined {
  if (Array.isArray(items)) return items[index] ?? additionalItems;
  return valueAt(prefixItems, index) ?? items;
}

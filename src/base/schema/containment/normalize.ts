import { entriesOf, isObject, type Json, type JsonObject, listAt, mapChildren, setOwn } from "../../json/value.js";
import { documentOf } from "../model/document.js";
import { formatNamed } from "../model/formats.js";
import { declaredTypes } from "../model/types.js";
import { refHidesSiblings, shapeOf } from "../model/vocabulary.js";

/** Kept for their meaning to a reader, though they constrain nothing. */
export const ANNOTATIONS: ReadonlySet<string> = new Set(["description", "default", "deprecated"]);

const IDLE = /^(?:\$|id$|definitions$|title$|examples$|readOnly$|writeOnly$|content)/;
const IN_PLACE = ["allOf", "anyOf", "oneOf", "if"];

/**
 * Normalises a valid schema to 2020-12, with `enum` for `const` and each reference replaced by `allOf` of its target.
 * Recursion becomes a cycle of objects, so parts of different schemas can be combined.
 */
export function normalize(root: Json): Json {
  const document = documentOf(root);
  const { dialect } = document;
  const done = new Map<JsonObject, JsonObject>();

  function convert(schema: Json): Json {
    if (!isObject(schema)) return schema;
    const known = done.get(schema);
    if (known) return known;
    const normal: JsonObject = {};
    done.set(schema, normal);
    const isHidden = refHidesSiblings(dialect) && schema.$ref !== undefined;
    for (const keyword of Object.keys(schema)) {
      const value = schema[keyword];
      if (value === undefined) continue;
      if (ANNOTATIONS.has(keyword)) normal[keyword] = value;
      else if (!isHidden && !IDLE.test(keyword)) copy(keyword, value, normal);
    }
    for (const target of document.targetsOf(schema)) conjoin(normal, convert(target));
    if (schema.nullable === true && normal.type) normal.type = [...new Set([...declaredTypes(normal), "null"])];
    respell(normal);
    return normal;
  }

  function copy(keyword: string, value: Json, normal: JsonObject): void {
    const shape = shapeOf(keyword, dialect);
    if (shape === undefined) return;
    if (shape === "schema" || (shape === "schemaOrList" && !Array.isArray(value))) normal[keyword] = convert(value);
    else if (/^(?:schema|patternMap|dependencyMap)/.test(shape)) normal[keyword] = mapChildren(value, convert);
    else normal[keyword] = value;
  }

  return convert(root);
}

function conjoin(schema: JsonObject, part: Json): void {
  schema.allOf = [...listAt(schema.allOf), part];
}

function respell(schema: JsonObject): void {
  const move = (from: string, to?: string): void => {
    if (schema[from] === undefined) return;
    if (to) schema[to] = schema[from];
    delete schema[from];
  };
  if (schema.const !== undefined) {
    if (schema.enum === undefined) schema.enum = [schema.const];
    else conjoin(schema, { enum: [schema.const] });
    move("const");
  }
  if (Array.isArray(schema.items)) {
    move("items", "prefixItems");
    move("additionalItems", "items");
  }
  move("additionalItems");
  if (schema.exclusiveMinimum === true) move("minimum", "exclusiveMinimum");
  if (schema.exclusiveMaximum === true) move("maximum", "exclusiveMaximum");
  // zod puts these on every integer, and no other generator does.
  if (schema.minimum === Number.MIN_SAFE_INTEGER) move("minimum");
  if (schema.maximum === Number.MAX_SAFE_INTEGER) move("maximum");
  if (!formatNamed(schema.format)) move("format");
  if (schema.uniqueItems === false) move("uniqueItems");
  if (schema.dependencies ?? schema.dependentSchemas) {
    for (const [key, need] of [schema.dependencies, schema.dependentSchemas].filter(isObject).flatMap(entriesOf)) {
      conjoin(schema, Array.isArray(need) ? dependentOn(key, need) : whenPresent(key, need));
    }
    move("dependencies");
    move("dependentSchemas");
  }
  if (schema.unevaluatedProperties !== undefined && IN_PLACE.every((keyword) => schema[keyword] === undefined)) {
    move("unevaluatedProperties", schema.additionalProperties === undefined ? "additionalProperties" : undefined);
  }
}

function dependentOn(key: string, names: Json[]): JsonObject {
  const dependentRequired: JsonObject = {};
  setOwn(dependentRequired, key, names);
  return { dependentRequired };
}

function whenPresent(key: string, schema: Json): JsonObject {
  // biome-ignore lint/suspicious/noThenProperty: it is a keyword of JSON Schema
  return { if: { type: "object", required: [key] }, then: schema };
}

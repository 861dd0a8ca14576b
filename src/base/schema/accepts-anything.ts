import { entriesOf, isObject, type Json, type JsonObject } from "../json/value.js";
import { isClientFormat } from "./model/client-formats.js";
import { documentOf } from "./model/document.js";
import { refHidesSiblings, shapeOf } from "./model/vocabulary.js";

const ANNOTATIONS = new Set(
  `$schema $id id $anchor $dynamicAnchor $recursiveAnchor $vocabulary $comment $defs definitions title description
  default examples deprecated readOnly writeOnly contentMediaType contentEncoding contentSchema`.split(/\s+/),
);
const TYPES = ["null", "boolean", "number", "string", "array", "object"];

/** Whether a valid schema accepts every value. In doubt, the answer is no. */
export function acceptsAnything(root: Json): boolean {
  const document = documentOf(root);
  const known = new Map<Json, boolean>();

  function isOpen(schema: Json | undefined): boolean {
    if (!isObject(schema)) return schema !== false;
    if (!known.has(schema)) {
      // A recursive reference adds no constraint of its own.
      known.set(schema, true);
      const isOnlyRef = schema.$ref !== undefined && refHidesSiblings(document.dialect);
      const isIdle = ([keyword, value]: [string, Json]): boolean =>
        (isOnlyRef && keyword !== "$ref") || demandsNothing(keyword, value, schema);
      known.set(schema, entriesOf(schema).every(isIdle));
    }
    return known.get(schema) === true;
  }

  function demandsNothing(keyword: string, value: Json, schema: JsonObject): boolean {
    const shape = shapeOf(keyword, document.dialect);
    if (shape === undefined || ANNOTATIONS.has(keyword)) return true;
    const parts = Array.isArray(value) ? value : isObject(value) ? Object.values(value) : [];
    switch (keyword) {
      case "$ref": {
        const found = document.resolve(schema, keyword);
        return found !== undefined && "target" in found && isOpen(found.target);
      }
      case "type":
        return TYPES.every((type) => parts.includes(type));
      case "format":
        return !isClientFormat(String(value));
      case "pattern":
        return /^(?:\^?(?:\.\*)?|(?:\.\*)?\$)$/.test(String(value));
      case "not":
      case "uniqueItems":
        return value === false;
      case "if":
        return isOpen(schema.then) && isOpen(schema.else);
      case "then":
      case "else":
        return true;
      case "anyOf":
        return parts.some(isOpen);
      case "oneOf":
        return parts.length === 1 && isOpen(parts[0]);
      case "contains":
        return false;
    }
    if (shape === "count") return keyword.startsWith("min") && value === 0;
    if (shape === "names") return parts.length === 0;
    if (shape === "schema" || (shape === "schemaOrList" && !Array.isArray(value))) return isOpen(value);
    return ["schemaList", "schemaOrList", "schemaMap", "patternMap"].includes(shape) && parts.every(isOpen);
  }

  return isOpen(root);
}

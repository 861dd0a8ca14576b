import { isObject, type Json, type JsonObject } from "../json/value.js";
import { type SchemaDocument, subschemasIn } from "./model/document.js";
import { shapeOf } from "./model/vocabulary.js";

// References without a loop can still double the work at every level.
const MOST_UNFOLDED = 2000;

/**
 * Tells the subschemas whose checks take time in proportion to the value: no pattern, no loop, no explosion. These get
 * no time limit, which a large valid result could reach on a slow machine.
 */
export function quickSchemas(document: SchemaDocument, checksFormats: boolean): (schema: Json) => boolean {
  const sizes = new WeakMap<JsonObject, number>();
  function unfoldedSize(schema: Json): number {
    if (!isObject(schema)) return 1;
    const known = sizes.get(schema);
    if (known !== undefined) return known;
    // Stays in place while the children are measured, so that a loop is detected.
    sizes.set(schema, Infinity);
    if (schema.pattern !== undefined || schema.patternProperties !== undefined) return Infinity;
    if (checksFormats && schema.format !== undefined) return Infinity;
    let size = 1;
    for (const target of document.targetsOf(schema)) size += unfoldedSize(target);
    for (const keyword of Object.keys(schema)) {
      const value = schema[keyword];
      if (typeof value !== "object" || keyword === "$defs" || keyword === "definitions") continue;
      for (const [, child] of subschemasIn(value, shapeOf(keyword, document.dialect))) size += unfoldedSize(child);
    }
    sizes.set(schema, size);
    return size;
  }
  return (schema) => unfoldedSize(schema) <= MOST_UNFOLDED;
}

import { isNumber, type Json, jsonType, valueAt } from "../../json/value.js";
import { isInteger } from "./numbers.js";

export const TYPE_NAMES = ["string", "number", "integer", "boolean", "object", "array", "null"] as const;
export type TypeName = (typeof TYPE_NAMES)[number];

export function isTypeName(name: Json | undefined): name is TypeName {
  return TYPE_NAMES.some((known) => known === name);
}

/** What the `type` keyword names, in either of its forms. */
export function declaredTypes(schema: Json | undefined): TypeName[] {
  const type = valueAt(schema, "type");
  return (Array.isArray(type) ? type : [type]).filter(isTypeName);
}

export function hasType(value: Json, type: TypeName): boolean {
  return type === "integer" ? isNumber(value) && isInteger(value) : jsonType(value) === type;
}

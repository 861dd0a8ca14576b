import type { JsonError, Keyword, SchemaNode } from "json-schema-library";
import { toPointer } from "../../json/steps.js";
import type { Json, JsonObject } from "../../json/value.js";

/** One value meeting one subschema that has no faults. */
export interface Visit {
  schema: JsonObject;
  value: Json;
  pointer: string;
  /** The compiled form of any subschema of the document. */
  nodeOf: (schema: Json) => SchemaNode;
  /** What the references of a subschema point to. */
  targetsOf: (schema: JsonObject) => Json[];
}

/** Judges one keyword, given its value. A string is a complaint about the visited value itself. */
export type Rule = (argument: Json, visit: Visit) => JsonError[] | string | undefined;

export function toKeyword(name: string, rule: Rule, tools: Pick<Visit, "nodeOf" | "targetsOf">): Keyword {
  return {
    id: name,
    keyword: name,
    addValidate: ({ schema }) => schema[name] !== undefined,
    validate: ({ node: { schema }, data, pointer }) => {
      const visit = { schema, value: data as Json, pointer, ...tools };
      const result = rule(schema[name], visit);
      return typeof result === "string" ? complaint(visit, result, name) : result;
    },
  };
}

export function complaint({ schema, value, pointer }: Visit, message: string, code = "invalid"): JsonError {
  return { type: "error", code, message, data: { schema, value, pointer } };
}

export function errorsOf(schema: Json, { value, pointer, nodeOf }: Visit): JsonError[] {
  return nodeOf(schema).validate(value, pointer).errors;
}

export function passes(schema: Json, visit: Visit): boolean {
  return errorsOf(schema, visit).length === 0;
}

export function descend(visit: Visit, step: string | number, value: Json): Visit {
  return { ...visit, value, pointer: visit.pointer + toPointer([step]) };
}

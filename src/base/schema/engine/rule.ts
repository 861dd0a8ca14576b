import type { Json, JsonObject } from "../../json/value.js";
import type { SchemaDocument } from "../model/document.js";
import type { Violation } from "../model/violation.js";

/** A violation, with the keyword and the subschema that it comes from. */
export interface Fault extends Violation {
  keyword?: string;
  schema: JsonObject;
}

export type FormatCheck = (name: string, value: Json) => boolean;

export interface Engine {
  document: SchemaDocument;
  fitsFormat?: FormatCheck;
  faultsOf(schema: Json, value: Json, steps: Violation["steps"]): Fault[];
}

/** One value being validated against one valid subschema. */
export interface Visit {
  schema: JsonObject;
  value: Json;
  steps: Violation["steps"];
  engine: Engine;
}

/** Validates one keyword, given its value. A string result is an error message about the visited value. */
export type Rule = (argument: Json, visit: Visit) => Fault[] | string | undefined;

export function complaint({ schema, steps }: Visit, message: string, keyword?: string): Fault {
  return { keyword, schema, steps, message };
}

export function errorsOf(schema: Json, { value, steps, engine }: Visit): Fault[] {
  return engine.faultsOf(schema, value, steps);
}

export function passes(schema: Json, visit: Visit): boolean {
  return errorsOf(schema, visit).length === 0;
}

export function descend({ schema, steps, engine }: Visit, step: string | number, value: Json): Visit {
  return { schema, value, steps: [...steps, step], engine };
}

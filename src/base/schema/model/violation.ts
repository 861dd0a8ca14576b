import { stringifyJson } from "../../json/codec.js";
import { formatSteps } from "../../json/steps.js";
import { type Json, jsonType, type Steps } from "../../json/value.js";
import { truncateJson } from "../../text/escape.js";

/** One fault. The steps lead into the value that was checked, or into the schema if that is at fault. */
export interface Violation {
  steps: Steps;
  message: string;
}

/** A schema that is not usable for validation. */
export class SchemaError extends Error {
  constructor(readonly violations: Violation[]) {
    super(violations.map(({ steps, message }) => `${formatSteps(steps)}: ${message}`).join("; "));
    this.name = "SchemaError";
  }
}

export function showValue(value: Json): string {
  return truncateJson(stringifyJson(value), 60);
}

export function showChoices(values: Json[]): string {
  return values.slice(0, 12).map(showValue).join(", ") + (values.length > 12 ? ", …" : "");
}

export function expectedGot(expected: string, value: Json): string {
  return `expected ${expected}, got ${value === null ? "null" : `${jsonType(value)} ${showValue(value)}`}`;
}

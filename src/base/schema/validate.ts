import { isObject, type Json, type JsonObject } from "../json/value.js";
import { raiseHint } from "../report/advice.js";
import { Problem } from "../report/problem.js";
import { TimeLimitError, withinTime } from "../text/bounded.js";
import { DEFAULT_LIMITS, type Limits } from "../util/limits.js";
import { compileDocument } from "./engine/compile.js";
import type { FormatCheck } from "./engine/rule.js";
import { findFaults } from "./faults.js";
import { documentOf, type SchemaDocument, subschemasIn } from "./model/document.js";
import { SchemaError, type Violation } from "./model/violation.js";
import { shapeOf } from "./model/vocabulary.js";

// References without a loop can still double the work at every level.
const MOST_UNFOLDED = 2000;

/**
 * Tells the subschemas whose checks take time in proportion to the value: no pattern, no loop, no explosion. These get
 * no time limit, which a large valid result could reach on a slow machine.
 */
function quickSchemas(document: SchemaDocument, checksFormats: boolean): (schema: Json) => boolean {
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

export { misspeltKeywords } from "./faults.js";
export { SchemaError, type Violation };

export type Validator = (value: Json) => Violation[];
export type PartValidator = (schema: Json, value: Json) => Violation[];

export interface PartOptions {
  patternMs?: number;
  /** Without it, `format` is only an annotation. */
  fitsFormat?: FormatCheck;
}

const validators = new WeakMap<JsonObject, Map<string, Promise<Validator>>>();

/** Rejects with a SchemaError if the schema is not usable. The validator may throw a "limit" Problem. */
export function compileValidator(schema: Json, limits: Pick<Limits, "patternMs"> = DEFAULT_LIMITS): Promise<Validator> {
  return cached(schema, limits.patternMs, false);
}

/** Like `compileValidator`, and enforces `format` as the official TypeScript client does on a tool's result. */
export function compileResultValidator(
  schema: Json,
  limits: Pick<Limits, "patternMs"> = DEFAULT_LIMITS,
): Promise<Validator> {
  return cached(schema, limits.patternMs, true);
}

function cached(schema: Json, patternMs: number, hasFormats: boolean): Promise<Validator> {
  if (!isObject(schema)) return compile(schema, patternMs, hasFormats);
  const key = `${patternMs} ${hasFormats}`;
  const known = validators.get(schema) ?? new Map<string, Promise<Validator>>();
  const validator = known.get(key) ?? compile(schema, patternMs, hasFormats);
  validators.set(schema, known.set(key, validator));
  return validator;
}

/** The faults for which `compileValidator` would refuse a schema. */
export function checkSchema(schema: Json): Violation[] {
  return findFaults(schema);
}

/** Like `compileValidator`, for any part of `root` and for schemas made of its parts. */
export function compileParts(root: Json, options: PartOptions = {}): PartValidator {
  const { patternMs = DEFAULT_LIMITS.patternMs, fitsFormat } = options;
  const faults = findFaults(root);
  if (faults.length > 0) throw new SchemaError(faults);
  const document = documentOf(root);
  const validate = compileDocument(document, fitsFormat);
  const isQuick = quickSchemas(document, fitsFormat !== undefined);
  return (schema, value) => {
    try {
      const check = (): Violation[] => validate(schema, value);
      return isQuick(schema) ? check() : withinTime(patternMs, check);
    } catch (error) {
      throw asLimitProblem(error, patternMs) ?? error;
    }
  };
}

async function compile(schema: Json, patternMs: number, hasFormats: boolean): Promise<Validator> {
  const fitsFormat = hasFormats ? (await import("./model/client-formats.js")).fitsClientFormat : undefined;
  const validate = compileParts(schema, { patternMs, fitsFormat });
  return (value) => validate(schema, value);
}

function asLimitProblem(error: unknown, patternMs: number): Problem | undefined {
  if (error instanceof TimeLimitError) {
    const message = `Checking a value against its schema took more than ${patternMs} ms.`;
    const help = `A pattern that backtracks without end is the usual cause. ${raiseHint("patternMs")}`;
    return new Problem({ code: "limit", message, help });
  }
  if (!(error instanceof RangeError)) return undefined;
  // The stack ran out, which no higher limit would cure.
  return new Problem({
    code: "limit",
    message: "Checking a value against its schema went too deep to finish.",
    help: "Look for a $ref that leads back to itself without passing through a property or an item.",
  });
}

// Generates values for a schema. The validator confirms each, so a schema that fails `checkSchema` has none.
import { isObject, type Json, type JsonObject } from "../../json/value.js";
import { compileParts, SchemaError } from "../validate.js";
import { ValueGenerator } from "./generator.js";
import { type RandomValues, randomSource } from "./random.js";
import { SeededRandom } from "./seeded-random.js";
import { type InvalidValue, type Sweep, sweep, type ValidValue } from "./sweep.js";

export { interleave } from "./kind.js";
export { shrinkCandidates } from "./shrink.js";
export type { InvalidValue, RandomValues, ValidValue };

const sweeps = new WeakMap<JsonObject, Sweep>();

/** The simplest valid value: required properties only, and everything as short as possible, except empty strings. */
export function validValue(schema: Json): Json | undefined {
  return makerFor(schema)?.plain(schema);
}

/** The schema's examples and defaults, the simplest value, then values that vary it in one place. */
export function validValues(schema: Json): ValidValue[] {
  return [...sweepOf(schema).valid];
}

/** Values that each break exactly one constraint. */
export function invalidValues(schema: Json): InvalidValue[] {
  return [...sweepOf(schema).invalid];
}

/** The same seed gives the same values in the same order. */
export function randomValues(schema: Json, seed: number | string): RandomValues {
  const generator = makerFor(schema);
  if (!generator) return { valid: () => undefined, invalid: () => undefined };
  return randomSource(generator, sweepOf(schema), new SeededRandom(seed));
}

function sweepOf(schema: Json): Sweep {
  const known = isObject(schema) ? sweeps.get(schema) : undefined;
  if (known) return known;
  const generator = makerFor(schema);
  const found = generator ? sweep(generator) : { valid: [], invalid: [] };
  if (isObject(schema)) sweeps.set(schema, found);
  return found;
}

function makerFor(schema: Json): ValueGenerator | undefined {
  try {
    return new ValueGenerator(schema, compileParts(schema));
  } catch (error) {
    if (error instanceof SchemaError) return undefined;
    throw error;
  }
}

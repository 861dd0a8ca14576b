// Generates values for a schema. The validator confirms each, so a schema that fails `checkSchema` has none.
import { isObject, type Json, type JsonObject } from "../../json/value.js";
import { compileParts, SchemaError } from "../validate.js";
import { Dice } from "./dice.js";
import { Maker } from "./maker.js";
import { type RandomValues, randomSource } from "./random.js";
import { type InvalidValue, type Sweep, sweep, type ValidValue } from "./sweep.js";

export { interleave } from "./kind.js";
export { shrinkCandidates } from "./shrink.js";
export type { InvalidValue, RandomValues, ValidValue };

const sweeps = new WeakMap<JsonObject, Sweep>();

/** The simplest valid value: required properties only, and everything as short as possible, except empty strings. */
export async function validValue(schema: Json): Promise<Json | undefined> {
  return makerFor(schema)?.plain(schema);
}

/** The schema's examples and defaults, the plainest value, then values that vary it in one place. */
export async function validValues(schema: Json): Promise<ValidValue[]> {
  return [...sweepOf(schema).valid];
}

/** Values that each break exactly one constraint. */
export async function invalidValues(schema: Json): Promise<InvalidValue[]> {
  return [...sweepOf(schema).invalid];
}

/** The same seed gives the same values in the same order. */
export async function randomValues(schema: Json, seed: number | string): Promise<RandomValues> {
  const maker = makerFor(schema);
  if (!maker) return { valid: () => undefined, invalid: () => undefined };
  return randomSource(maker, sweepOf(schema), new Dice(seed));
}

function sweepOf(schema: Json): Sweep {
  const known = isObject(schema) ? sweeps.get(schema) : undefined;
  if (known) return known;
  const maker = makerFor(schema);
  const found = maker ? sweep(maker) : { valid: [], invalid: [] };
  if (isObject(schema)) sweeps.set(schema, found);
  return found;
}

function makerFor(schema: Json): Maker | undefined {
  try {
    return new Maker(schema, compileParts(schema));
  } catch (error) {
    if (error instanceof SchemaError) return undefined;
    throw error;
  }
}

import { stringifyJson } from "../../json/codec.js";
import type { Json } from "../../json/value.js";
import { isProblem } from "../../report/problem.js";
import { fitsOutline } from "../model/formats.js";
import { compileParts } from "../validate.js";
import { TooComplexError } from "./cases.js";
import { Containment } from "./containment.js";
import { type Mismatch, WHOLE, where } from "./mismatch.js";
import { normalize } from "./normalize.js";

export { itemLocation, otherKeysLocation, propertyLocation, type ValueLocation, WHOLE } from "./mismatch.js";

// A witness costs its own length, and its validation a share of the schema's. With one for each property, the total
// would grow with the square of a schema.
const MOST_WITNESS_COST = 500_000;
const VALIDATION_SHARE = 1 / 20;

/** A schema made ready for comparing. */
export interface Comparable {
  normal: Json;
  /** The length of its text. */
  size: number;
  /** Validates against the original schema, so that a bug in normalising cannot produce a false witness. */
  accepts(value: Json): boolean;
}

/** Something that one schema allows and the other does not. Without a witness, it is neither proved nor ruled out. */
export interface Excess extends Omit<Mismatch, "values" | "localValues"> {
  witness?: Json;
  /** The witnesses so far have cost too much for more, so this one is only the value at `location`. */
  isLocal?: boolean;
  /** The search for a witness ran out of work. */
  isCutShort?: boolean;
}

/** Throws a SchemaError if the schema has faults. */
export function comparable(schema: Json, patternMs?: number): Comparable {
  const validate = compileParts(schema, { fitsFormat: fitsOutline, patternMs });
  return {
    normal: normalize(schema),
    size: stringifyJson(schema).length,
    accepts: (value) => validate(schema, value).length === 0,
  };
}

/**
 * What `inner` allows and `outer` refuses. An empty list is a proof that there is nothing, given that objects hold only
 * the properties that they declare.
 */
export function excessesOf(inner: Comparable, outer: Comparable, patternMs?: number): Excess[] {
  const containment = new Containment(inner.size, patternMs);
  const isWitness = (value: Json): boolean => inner.accepts(value) && !outer.accepts(value);
  const mismatches = unlessEndless(() => containment.mismatches([inner.normal], outer.normal, WHOLE));
  if (!mismatches) return [{ location: WHOLE, keyword: "limit", what: "something else" }];
  const excesses = new Map<string, Excess>();
  let cost = 0;
  for (const { values, localValues, ...mismatch } of mismatches) {
    const key = `${mismatch.location.pointer} ${mismatch.keyword} ${mismatch.what}`;
    if (excesses.get(key)?.witness !== undefined) continue;
    const local = cost > MOST_WITNESS_COST ? localValues : undefined;
    const witness = unlessEndless(() => containment.find(local?.() ?? where(values(), isWitness), "search"));
    if (witness === undefined) {
      excesses.set(key, { ...mismatch, isCutShort: containment.generator.isSpent });
    } else {
      cost += stringifyJson(witness).length + outer.size * VALIDATION_SHARE;
      excesses.set(key, { ...mismatch, witness, isLocal: local !== undefined });
    }
  }
  return [...excesses.values()];
}

function unlessEndless<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch (error) {
    if (error instanceof TooComplexError || error instanceof RangeError || isProblem(error, "limit")) return undefined;
    throw error;
  }
}

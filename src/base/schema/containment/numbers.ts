import { isNumber, type JsonObject } from "../../json/value.js";
import { type Bound, boundsOf, isWithin } from "../model/bounds.js";
import { compareNumbers, isInteger, isMultipleOf, type JsonNumber, multiplesAround } from "../model/numbers.js";
import type { Case } from "./cases.js";
import { mismatchMaker, startingWith, type TypeRule } from "./mismatch.js";

const MOST_LISTED = 128;

export const numberGaps: TypeRule = (inner, outer, location, prover) => {
  const mismatch = mismatchMaker(inner, location, prover);
  const own = tightBounds(inner);
  const mismatches = boundsOf(outer)
    .filter((bound) => !own.some((other) => isAsTight(other, bound)))
    .map((bound) => {
      // The nearest number is nearly always a counterexample, which saves a search.
      const nearest = bound.isExclusive ? bound.limit : Number(bound.limit) + (bound.isLower ? -1 : 1);
      const suspected = mismatch(bound.keyword, beyond(bound), opposite(bound));
      return Number.isSafeInteger(nearest) ? startingWith([nearest], suspected) : suspected;
    });
  const { multipleOf } = outer;
  if (isNumber(multipleOf) && !stepsOf(inner).some((step) => isMultipleOf(step, multipleOf))) {
    mismatches.push(mismatch("multipleOf", `other than a multiple of ${multipleOf}`, { not: { multipleOf } }));
  }
  return mismatches;
};

export function isWhole(inner: Case): boolean {
  return stepsOf(inner).some(isInteger);
}

/** Every number that a case could hold, if they are few. */
export function fewNumbers(inner: Case): JsonNumber[] | undefined {
  const bounds = tightBounds(inner);
  const limits = (isLower: boolean): number[] =>
    bounds.filter((bound) => bound.isLower === isLower).map(({ limit }) => Number(limit));
  const [least, most] = [Math.max(...limits(true)), Math.min(...limits(false))];
  if (least > most) return [];
  if (!isWhole(inner) || !Number.isSafeInteger(least) || !Number.isSafeInteger(most)) return undefined;
  return most - least < MOST_LISTED ? Array.from({ length: most - least + 1 }, (_, index) => least + index) : undefined;
}

export function rangesAreDisjoint(a: Case, b: Case): boolean {
  return tightBounds(a).some((x) =>
    tightBounds(b).some((y) => x.isLower !== y.isLower && !(isWithin(x.limit, y) && isWithin(y.limit, x))),
  );
}

function stepsOf({ type, parts }: Case): JsonNumber[] {
  return [...parts.map(({ multipleOf }) => multipleOf).filter(isNumber), ...(type === "integer" ? [1] : [])];
}

/** For an integer, "more than 0" is "at least 1". */
function tightBounds(inner: Case): Bound[] {
  const [step] = stepsOf(inner);
  return boundsOf(inner.merged).map((bound) => {
    if (step === 1 && !bound.isExclusive && isInteger(bound.limit)) return bound;
    const inside = step === undefined ? [] : multiplesAround(bound.limit, step).filter((n) => isWithin(n, bound));
    const limit = inside.at(bound.isLower ? 0 : -1);
    return limit === undefined ? bound : { ...bound, limit, isExclusive: false };
  });
}

function isAsTight(own: Bound, asked: Bound): boolean {
  if (own.isLower !== asked.isLower) return false;
  return isWithin(own.limit, asked) || (own.isExclusive && compareNumbers(own.limit, asked.limit) === 0);
}

function beyond({ limit, isLower, isExclusive }: Bound): string {
  const direction = isLower ? "less" : "more";
  return isExclusive ? `${limit} or ${direction}` : `${direction} than ${limit}`;
}

function opposite({ limit, isLower, isExclusive }: Bound): JsonObject {
  if (isExclusive) return isLower ? { maximum: limit } : { minimum: limit };
  return isLower ? { exclusiveMaximum: limit } : { exclusiveMinimum: limit };
}

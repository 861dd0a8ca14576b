import type { Json } from "../../json/value.js";
import { sizeRange } from "../generate/kind.js";
import { requiredOf } from "../model/resolve.js";
import { hasType, type TypeName } from "../model/types.js";
import { lengthRange, slotOf } from "./arrays.js";
import { type Case, casesOf } from "./cases.js";
import { canHold, schemasOfKey } from "./members.js";
import type { Prover } from "./mismatch.js";
import { fewNumbers, rangesAreDisjoint } from "./numbers.js";

const MOST_DEPTH = 3;

/** The possible values of a case that has an enum, or whose type has only a few. */
export function listedValues({ type, merged, parts }: Case, { accepts }: Prover): Json[] | undefined {
  const listed = type === "null" ? [null] : type === "boolean" ? [false, true] : merged.enum;
  if (!Array.isArray(listed)) return undefined;
  return listed.filter((value) => hasType(value, type) && parts.every((part) => accepts(part, value)));
}

/** `listedValues`, and short ranges of integers too. */
export function fewValues(inner: Case, prover: Prover): Json[] | undefined {
  const listed = listedValues(inner, prover);
  if (listed || !sharesType(inner.type, "number")) return listed;
  return fewNumbers(inner)?.filter((value) => inner.parts.every((part) => prover.accepts(part, value)));
}

export function sharesType(a: TypeName, b: TypeName): boolean {
  return a === b || (a === "integer" && b === "number") || (a === "number" && b === "integer");
}

/** A proof that no value of the case satisfies all of `schemas`. */
export function isDisjoint(inner: Case, schemas: Json[], prover: Prover, depth = 0): boolean {
  const values = fewValues(inner, prover);
  if (values) return !values.some((value) => schemas.every((schema) => prover.accepts(schema, value)));
  const areApart = (own: Json[], others: Json[]): boolean =>
    depth < MOST_DEPTH && casesOf(own).every((child) => isDisjoint(child, others, prover, depth + 1));
  const missEachOther = ([a, b]: [number, number], [c, d]: [number, number]): boolean => b < c || d < a;

  function isApartFrom(other: Case): boolean {
    if (!sharesType(inner.type, other.type)) return true;
    const listed = listedValues(other, prover);
    if (listed) return !listed.some((value) => inner.parts.every((part) => prover.accepts(part, value)));
    if (inner.type === "string") {
      return missEachOther(sizeRange(inner.merged, "Length"), sizeRange(other.merged, "Length"));
    }
    if (inner.type === "array") {
      const [own, others] = [lengthRange(inner.parts), lengthRange(other.parts)];
      return missEachOther(own, others) || (own[0] + others[0] > 0 && areApart(slotOf(inner, 0), slotOf(other, 0)));
    }
    if (inner.type !== "object") return rangesAreDisjoint(inner, other);
    return [...new Set([...requiredOf(other.merged), ...requiredOf(inner.merged)])].some(
      (key) =>
        !canHold(inner, key, prover) ||
        areApart(schemasOfKey(inner.parts, key, prover), schemasOfKey(other.parts, key, prover)),
    );
  }
  return (
    casesOf(schemas).every(isApartFrom) ||
    inner.excluded.some((excluded) => schemas.some((schema) => prover.implies(schema, excluded)))
  );
}

import { sameNumber } from "./exact-number.js";
import { entriesOf, isNumber, isObject, type Json, valueAt } from "./value.js";

/** Structural equality: key order is free, array order counts, and numbers compare by exact value. */
export function jsonEqual(a: Json | undefined, b: Json | undefined): boolean {
  if (a === b) return true;
  if (isNumber(a) && isNumber(b)) return sameNumber(a, b);
  if (Array.isArray(a) && Array.isArray(b)) {
    return a.length === b.length && a.every((item, index) => jsonEqual(item, b[index]));
  }
  if (!isObject(a) || !isObject(b)) return false;
  const entries = entriesOf(a);
  return entries.length === entriesOf(b).length && entries.every(([key, value]) => jsonEqual(value, valueAt(b, key)));
}

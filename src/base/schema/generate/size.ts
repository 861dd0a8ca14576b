import { isObject, type Json } from "../../json/value.js";

const CHARACTERS_PER_UNIT = 32;
const sizes = new WeakMap<object, number>();

/** Roughly the number of values in the text of `value`. Shared parts count every time, but are measured once. */
export function sizeOf(value: Json | undefined): number {
  if (typeof value === "string") return 1 + value.length / CHARACTERS_PER_UNIT;
  if (!Array.isArray(value) && !isObject(value)) return 1;
  let size = sizes.get(value);
  if (size === undefined) {
    size = Object.values(value).reduce<number>((sum, child) => sum + sizeOf(child), 1);
    sizes.set(value, size);
  }
  return size;
}

import { entriesOf, isNumber, isObject, type Json } from "../../base/json/value.js";

const RISE = 4;
// A short string does not set the amount of work, and part of an address or a path is a different one.
const PLAIN_LONG_TEXT = /^[^./]{64,}$/;

/** The value with one number or length at a time set to 1, 4, 16 and so on, up to its own. */
export function* growingValues(value: Json): Iterable<Json> {
  if (isNumber(value)) {
    for (const size of rungsBelow(Math.abs(Number(value)))) yield size * Math.sign(Number(value));
  } else if (typeof value === "string") {
    const characters = PLAIN_LONG_TEXT.test(value) ? [...value] : [];
    for (const size of rungsBelow(characters.length)) yield characters.slice(0, size).join("");
  } else if (Array.isArray(value)) {
    for (const size of rungsBelow(value.length)) yield value.slice(0, size);
    for (const [index, item] of value.entries())
      for (const lower of growingValues(item)) yield value.with(index, lower);
  } else if (isObject(value)) {
    for (const [key, child] of entriesOf(value))
      for (const lower of growingValues(child)) yield { ...value, [key]: lower };
  }
}

function* rungsBelow(size: number): Iterable<number> {
  for (let rung = 1; rung < Math.min(size, Number.MAX_SAFE_INTEGER); rung *= RISE) yield rung;
}

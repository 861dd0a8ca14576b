import { truncate } from "../text/escape.js";

const CONTEXT = 30;
const LONGEST_WHOLE = 100;

/** The offset of the first character at which two texts differ. */
export function firstDifference(a: string, b: string): number {
  let offset = 0;
  while (offset < a.length && a[offset] === b[offset]) offset++;
  return offset;
}

/** Two strings as JSON. Long ones are cut to the same window around their first difference, so that it is visible. */
export function aroundDifference(a: string, b: string): [string, string] {
  if (Math.max(a.length, b.length) <= LONGEST_WHOLE) return [JSON.stringify(a), JSON.stringify(b)];
  let start = Math.max(0, firstDifference(a, b) - CONTEXT);
  if (/[\udc00-\udfff]/.test(a.charAt(start))) start--;
  const cut = (text: string): string =>
    JSON.stringify(`${start > 0 ? "…" : ""}${truncate(text.slice(start), LONGEST_WHOLE)}`);
  return [cut(a), cut(b)];
}

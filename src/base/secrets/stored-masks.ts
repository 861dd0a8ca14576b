// A mask in a stored file matches whatever is in its place now. Matching uses only the two texts, never a redactor's
// secrets, so a comparison gives the same result in every environment.

import { stringifyJson } from "../json/codec.js";
import { jsonEqual } from "../json/equal.js";
import { entriesOf, isNumber, isObject, type Json, listAt, mapChildren, type Steps, valueAt } from "../json/value.js";
import { MASK } from "./redact.js";
import { kindOfName } from "./secret-names.js";

// Wider than today's names for secrets, since files of earlier releases are read too.
const MASKED_AS_A_WHOLE = /secret|pass|pwd|token|auth|key|cookie|credential|(?:^|_)pat$/i;
const PHRASE = /^(?:(?:Bearer|Basic|Token) +\S+|-----BEGIN [^-]+-----[\s\S]*)$/i;

/** Whether a value under this key may have been masked for the key alone. */
export function isMaskedByName(key: string): boolean {
  return MASKED_AS_A_WHOLE.test(key) || kindOfName(key) === "certain";
}

/** Whether masking `text` could have produced `stored`. A mask matches one value, not the words around it. */
export function fitsMasks(stored: string, text: string, key = ""): boolean {
  if (stored === MASK && isMaskedByName(key)) return true;
  const [first = "", ...parts] = stored.split(MASK);
  if (parts.length === 0 || !text.startsWith(first)) return stored === text;
  let end = first.length;
  return parts.every((part, index) => {
    const start = index === parts.length - 1 ? text.length - part.length : text.indexOf(part, end + 1);
    const fits = start > end && text.startsWith(part, start) && isOneValue(text.slice(end, start), text[end - 1]);
    end = start + part.length;
    return fits;
  });
}

function isOneValue(hidden: string, after: string | undefined): boolean {
  if (after === '"' || after === "'") return !hidden.replace(/\\./gs, "").includes(after);
  return !(after === "=" ? /[\s&]/ : /\s/).test(hidden) || PHRASE.test(hidden);
}

/** `stored`, with each masked text replaced by the one that `live` has in its place, if that fits. */
export function fillMasks(stored: Json, live: Json | undefined, fits = fitsMasks, key = ""): Json {
  if (typeof stored === "string") {
    if (isNumber(live)) return stored === MASK && isMaskedByName(key) ? live : stored;
    return typeof live === "string" && stored.includes(MASK) && fits(stored, live, key) ? live : stored;
  }
  // An enum's values may have moved, so a masked one with no match at its index may match any new value.
  let unmatched: Json[] | undefined;
  return mapChildren(withLiveKeys(stored, live), (child, step) => {
    if (typeof step === "string") return fillMasks(child, valueAt(live, step), fits, step);
    const filled = fillMasks(child, valueAt(live, step), fits, key);
    if (typeof child !== "string" || !child.includes(MASK) || (key !== "enum" && key !== "required")) return filled;
    unmatched ??= listAt(live).filter((item) => !listAt(stored).includes(item));
    const found = unmatched.findIndex((item) => typeof item === "string" && fits(child, item, key));
    return found < 0 ? child : (unmatched.splice(found, 1)[0] ?? child);
  });
}

/** Gives each masked key the name of a new live key that fits it, preferring one with the same value. */
function withLiveKeys(stored: Json, live: Json | undefined): Json {
  if (!isObject(stored) || !isObject(live)) return stored;
  const masked = Object.keys(stored).filter((key) => key.includes(MASK) && !Object.hasOwn(live, key));
  if (masked.length === 0) return stored;
  const fits = (key: string, other: string): boolean => fitsMasks(key.replace(/ \(\d+\)$/, ""), other);
  const isSame = (key: string, other: string): boolean =>
    fits(key, other) && jsonEqual(fillMasks(stored[key] ?? null, live[other]), live[other]);
  const added = Object.keys(live).filter((key) => !Object.hasOwn(stored, key));
  const names = pairMasked(masked, added, [isSame, fits]);
  return Object.fromEntries(entriesOf(stored).map(([key, child]) => [names.get(key) ?? key, child]));
}

/** Pairs stored entries with live ones. Masked names may look alike, so give the strictest test first. */
export function pairMasked<T>(stored: T[], live: T[], tests: ((stored: T, live: T) => boolean)[]): Map<T, T> {
  const [free, pairs] = [new Set(live), new Map<T, T>()];
  for (const test of tests) {
    for (const entry of stored.filter((each) => !pairs.has(each))) {
      const twin = [...free].find((other) => test(entry, other));
      if (twin && free.delete(twin)) pairs.set(entry, twin);
    }
  }
  return pairs;
}

/** The paths of the strings and keys that contain a mask. */
export function maskedPaths(value: Json | undefined, steps: Steps = []): Steps[] {
  if (typeof value === "string") return value.includes(MASK) ? [steps] : [];
  if (typeof value !== "object" || value === null) return [];
  const children: Iterable<[string | number, Json | undefined]> = Array.isArray(value)
    ? value.entries()
    : Object.entries(value);
  return [...children].flatMap(([step, child]) =>
    String(step).includes(MASK) ? [[...steps, step]] : maskedPaths(child, [...steps, step]),
  );
}

/** In any string or key. */
export function holdsMask(value: Json | undefined): boolean {
  return value !== undefined && stringifyJson(value).includes(MASK);
}

import type { Difference } from "./diff.js";
import { jsonEqual } from "./equal.js";
import { entriesOf, isObject, type Json, type Steps, valueAt } from "./value.js";

/** Whether a part of a template stands for this value, without being equal to it. */
type StandsFor = (part: Json, actual: Json) => boolean;

/**
 * Where `actual` does not match `template`. An object may have extra keys. An array may have extra elements, in any
 * order, unless `ordered` requires the same length and positions.
 */
export function subsetMismatches(
  template: Json,
  actual: Json | undefined,
  ordered = false,
  steps: Steps = [],
  standsFor?: StandsFor,
): Difference[] {
  if (actual !== undefined && standsFor?.(template, actual)) return [];
  if (isObject(template) && isObject(actual)) {
    return entriesOf(template).flatMap(([key, part]) =>
      subsetMismatches(part, valueAt(actual, key), ordered, [...steps, key], standsFor),
    );
  }
  if (!Array.isArray(template) || !Array.isArray(actual)) {
    return jsonEqual(template, actual) ? [] : [{ steps, before: template, after: actual }];
  }
  if (!ordered) {
    const missing = unmatched(template, actual, standsFor);
    return missing.length > 0 ? [{ steps, before: missing, after: actual }] : [];
  }
  if (template.length !== actual.length) return [{ steps, before: template, after: actual }];
  return template.flatMap((part, index) =>
    subsetMismatches(part, actual[index], ordered, [...steps, index], standsFor),
  );
}

export function isSubset(template: Json, actual: Json | undefined, standsFor?: StandsFor): boolean {
  return subsetMismatches(template, actual, false, [], standsFor).length === 0;
}

/** Matches each expected element to a distinct one. A greedy choice would fail `[{}, {a: 1}]` on `[{a: 1}, {b: 2}]`. */
function unmatched(wanted: Json[], actual: Json[], standsFor?: StandsFor): Json[] {
  const fits = wanted.map((part) =>
    actual.flatMap((element, index) => (isSubset(part, element, standsFor) ? [index] : [])),
  );
  const takenBy = new Map<number, number>();
  const place = (part: number, tried: Set<number>): boolean => {
    const candidates = fits[part] ?? [];
    const free = candidates.find((index) => !takenBy.has(index));
    const index =
      free ?? candidates.find((taken) => !tried.has(taken) && place(takenBy.get(taken) ?? 0, tried.add(taken)));
    if (index !== undefined) takenBy.set(index, part);
    return index !== undefined;
  };
  return wanted.filter((_, part) => !place(part, new Set()));
}

import { truncate } from "../text/escape.js";
import { stringifyJson } from "./codec.js";
import { jsonEqual } from "./equal.js";
import { formatSteps } from "./steps.js";
import { isObject, type Json, type Steps, valueAt } from "./value.js";

const CONTEXT = 30;
const LONGEST_WHOLE = 100;

/** The offset of the first character at which two texts differ. */
export function firstDifference(a: string, b: string): number {
  let offset = 0;
  while (offset < a.length && a[offset] === b[offset]) offset++;
  return offset;
}

/** Two strings as JSON. Long ones are cut to the same window around their first difference, so that it is visible. */
function aroundDifference(a: string, b: string): [string, string] {
  if (Math.max(a.length, b.length) <= LONGEST_WHOLE) return [JSON.stringify(a), JSON.stringify(b)];
  let start = Math.max(0, firstDifference(a, b) - CONTEXT);
  if (/[\udc00-\udfff]/.test(a.charAt(start))) start--;
  const cut = (text: string): string =>
    JSON.stringify(`${start > 0 ? "…" : ""}${truncate(text.slice(start), LONGEST_WHOLE)}`);
  return [cut(a), cut(b)];
}

/** One place where two values differ. A missing side means that the value was added or removed. */
export interface Difference {
  steps: Steps;
  before?: Json;
  after?: Json;
}

const MOST_DIFFERENCES_SHOWN = 50;

type Differ = (before: Json | undefined, after: Json | undefined, steps: Steps) => Difference[];

export function diffJson(
  before: Json | undefined,
  after: Json | undefined,
  steps: Steps = [],
  diffChild: Differ = diffJson,
): Difference[] {
  const children = sharedSteps(before, after);
  if (!children) return jsonEqual(before, after) ? [] : [{ steps, before, after }];
  return children.flatMap((step) => diffChild(valueAt(before, step), valueAt(after, step), [...steps, step]));
}

/** `+` added, `-` removed, `~` changed. `beforeName` labels the old side of a change. */
export function formatDiff(differences: Difference[], beforeName: "baseline" | "expected"): string {
  const lines = differences.slice(0, MOST_DIFFERENCES_SHOWN).map(({ steps, before, after }) => {
    const path = formatSteps(steps);
    if (before === undefined) return `  + ${path}: ${stringifyJson(after)}`;
    if (after === undefined) return `  - ${path}: ${stringifyJson(before)}`;
    const areTexts = typeof before === "string" && typeof after === "string";
    const [old, now] = areTexts ? aroundDifference(before, after) : [stringifyJson(before), stringifyJson(after)];
    return `  ~ ${path}\n      ${beforeName}: ${old}\n      actual:   ${now}`;
  });
  const more = differences.length - lines.length;
  return [...lines, ...(more > 0 ? [`  … and ${more} more`] : [])].join("\n");
}

function sharedSteps(a: Json | undefined, b: Json | undefined): Steps | undefined {
  if (Array.isArray(a) && Array.isArray(b)) return [...(a.length > b.length ? a : b).keys()];
  if (isObject(a) && isObject(b)) return [...new Set([...Object.keys(a), ...Object.keys(b)])];
  return undefined;
}

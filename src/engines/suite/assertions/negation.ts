// `not: true` on a value assertion. A plain inversion would pass on a typo, so all that is negated must be there to compare.

import type { Place } from "../../../base/files/shape/place.js";
import { boolean, type Fields, type Read, type Shape } from "../../../base/files/shape/shape.js";
import { compilePath, type Match } from "../../../base/json/path.js";
import { formatSteps } from "../../../base/json/steps.js";
import { childrenOf, isObject, type Json } from "../../../base/json/value.js";
import { closest } from "../../../base/text/suggest.js";
import { type Check, type CheckResult, kind, masked, quote } from "./check.js";
import { onSelection, type Selecting, Selection } from "./selection.js";

/** How one kind is negated. */
export interface Negation {
  /** Completes "Expected $.a …". */
  expectation(selection: Selection): string;
  /** Why the assertion could never hold of these values, so that its negation says nothing. */
  whyIdle?(values: Json[]): string | undefined;
  /** Whether the matches are judged as one list, and not one by one. */
  isOfList?(selection: Selection): boolean;
  /** It asserts only that the path matches nothing. */
  isAbsence?: boolean;
}

const not = boolean.describe("No match may satisfy the assertion. The path must still exist.").optional();
const ONE_VALUE = compilePath("$.value");

/** `kind` for an assertion on what a path selects. `negate` may refuse keys through `at`. */
export function valueKind<F extends Fields>(
  description: string,
  fields: F,
  build: (keys: Read<F>, at: Place) => Check,
  negate: (keys: Read<F>, at: Place) => Negation,
): Shape<Check> {
  return kind(description, { ...fields, not }, (read, at) => {
    const keys = read as Read<F> & Selecting & { not?: boolean };
    if (!keys.not) return build(keys, at);
    const ofOneValue = build({ ...keys, path: ONE_VALUE, inJson: undefined }, at);
    const negation = negate(keys, at);
    return onSelection(keys, (selection) => judge(selection, ofOneValue, negation), true);
  });
}

async function judge(selection: Selection, ofOneValue: Check, negation: Negation): Promise<CheckResult> {
  const { seen, values, name, shown } = selection;
  const isOfList = negation.isOfList?.(selection) ?? false;
  if (values.length === 0 && !isTrulyAbsent(selection, negation.isAbsence))
    return { passed: false, ...selection.nothing() };
  const subjects: Match[] = isOfList ? [{ steps: [], value: values }] : selection.matches;
  const idle = values.length > 0 && negation.whyIdle?.(subjects.map(({ value }) => value));
  if (idle) return { passed: false, actual: shown, message: `With not, this says nothing of ${name}: ${idle}` };
  for (const { steps, value } of subjects) {
    if (!(await ofOneValue({ ...seen, result: { value } })).passed) continue;
    const actual = isOfList ? shown : masked(seen, value, steps);
    const place = subjects.length > 1 ? formatSteps(steps) : name;
    return {
      passed: false,
      actual,
      message: `Expected ${place} ${negation.expectation(selection)}, got ${quote(seen, actual)}.`,
    };
  }
  return { passed: true, actual: shown };
}

/** Whether a path matches nothing for a reason other than a slip: a list is empty, or a filter leaves nothing of it. */
function isTrulyAbsent(selection: Selection, mayLackLastKey = false): boolean {
  const { path, root, seen } = selection;
  const text = path.text.trim();
  const { reached, missing } = path.trace(root);
  if (missing === undefined && Array.isArray(reached.value)) {
    if (reached.value.length === 0) return true;
    const filtered = [...text.matchAll(/@\.([\w-]+)/g)].map(([, key = ""]) => key);
    const isFilter = /^[^?*]*\?.*\]$/.test(text) && !/\]\s*[.[]/.test(text.slice(text.indexOf("?")));
    if (isFilter) return filtered.every((key) => keysOf(childrenOf(reached.value)).includes(key));
  }
  const [, parent, dots, key] = /^(.*?)(\.{0,2})([\w-]+)$/.exec(text) ?? [];
  if (!mayLackLastKey || key === undefined) return false;
  const select = (source: string): Json[] => new Selection(seen, root, compilePath(source)).values;
  const holders = [...select(parent || "$"), ...(dots === ".." ? select(`${parent}..*`) : [])];
  return holders.some(isObject) && closest(key, keysOf(holders)) === undefined;
}

function keysOf(values: Json[]): string[] {
  return values.filter(isObject).flatMap(Object.keys);
}

import { stringifyJson } from "../../../base/json/codec.js";
import { type Difference, diffJson, firstDifference } from "../../../base/json/diff.js";
import { jsonEqual } from "../../../base/json/equal.js";
import { formatSteps } from "../../../base/json/steps.js";
import { subsetMismatches } from "../../../base/json/subset.js";
import { isObject, type Json, jsonType, mapChildren, type Steps, valueAt } from "../../../base/json/value.js";
import { plural } from "../../../base/text/escape.js";
import { maskedDiff } from "../masked-diff.js";
import { describeMatcher, type Matcher } from "../matchers.js";
import { type Check, type CheckResult, checkResult, type Observation, quote } from "./check.js";
import { whyUnequal } from "./hints.js";
import { fits } from "./matcher-shapes.js";
import { onEach, type Selecting, type Selection } from "./selection.js";

// Two longer values are easier to compare one above the other than in a sentence.
const LONGEST_IN_SENTENCE = 40;

export function isEqualTo(keys: Selecting, expected: Json, matchers?: Map<Json, Matcher>): Check {
  return onEach(keys, ({ value, steps }, selection) => {
    // A matcher that does not fit stays, and so shows in the diff.
    const filled = (part: Json, actual: Json | undefined): Json => {
      const matcher = matchers?.get(part);
      if (matcher) return actual !== undefined && fits(selection.seen, matcher, actual) ? actual : part;
      return mapChildren(part, (child, step) => filled(child, valueAt(actual, step)));
    };
    return compare(selection, matchers?.size ? filled(expected, value) : expected, value, steps);
  });
}

export function hasSubset(keys: Selecting, template: Json, ordered = false, matchers?: Map<Json, Matcher>): Check {
  return onEach(keys, ({ value, steps }, selection) => {
    const isStructure = Array.isArray(template) || isObject(template);
    if (!isStructure) return compare(selection, template, value, steps);
    const gaps = subsetMismatches(template, value, ordered, steps, (part, actual) => {
      const matcher = matchers?.get(part);
      return matcher !== undefined && fits(selection.seen, matcher, actual);
    });
    const [first] = gaps;
    if (!first) return { passed: true, actual: selection.shown[0] };
    const name = first.steps.length === steps.length ? selection.name : formatSteps(first.steps);
    return checkResult(false, selection.shown[0], () => ({
      message: describeGap(selection.seen, name, first, ordered, matchers?.get(first.before ?? null)),
      expected: selection.maskLike(template),
      diff: maskedDiff(gaps, "expected", selection.seen.connection.log.redactor),
    }));
  });
}

function describeGap(
  seen: Observation,
  name: string,
  { steps, before, after }: Difference,
  ordered: boolean,
  matcher?: Matcher,
): string {
  if (matcher) return `Expected ${name} to be ${describeMatcher(matcher)}, got ${quote(seen, after, steps)}.`;
  if (Array.isArray(before) && Array.isArray(after)) {
    return ordered
      ? `Expected ${name} to have ${plural(before.length, "element")}, got ${after.length}.`
      : `Expected ${name} to have an element like ${quote(seen, before[0], steps)}, but found none to pair it with.`;
  }
  const verb = Array.isArray(before) || isObject(before) ? "include" : "equal";
  return `Expected ${name} to ${verb} ${quote(seen, before, steps)}, got ${quote(seen, after, steps)}.`;
}

export function matchesEqual(selection: Selection, expected: Json): CheckResult {
  const { matches, values, path } = selection;
  const [only] = matches;
  // A list that happens to have one element is still a list.
  const isListOfOne = !path.isSingular && jsonEqual(values, expected);
  if (only && matches.length === 1 && !isListOfOne) return compare(selection, expected, only.value, only.steps);
  if (matches.length === 0 && !jsonEqual(expected, [])) return { passed: false, actual: [], ...selection.nothing() };
  return compare(selection, expected, values, []);
}

function compare(selection: Selection, expected: Json, actual: Json, steps: Steps): CheckResult {
  const { seen, name } = selection;
  const shown = selection.maskLike(actual);
  return checkResult(jsonEqual(expected, actual), shown, () => {
    const wanted = selection.maskLike(expected);
    const [wantedType, actualType] = [jsonType(expected), jsonType(actual)];
    const isStructure = wantedType === actualType && (actualType === "object" || actualType === "array");
    const isLong = [wanted, shown].some((value) => stringifyJson(value).length > LONGEST_IN_SENTENCE);
    const areLongTexts = isLong && typeof wanted === "string" && typeof shown === "string";
    const message = areLongTexts
      ? `Expected ${name} to equal the given text, but it differs from ${placeOfDifference(wanted, shown)}.`
      : isLong && isStructure
        ? `Expected ${name} to equal the given ${actualType}, but it differs.`
        : `Expected ${name} to equal ${quote(seen, wanted)}, got ${quote(seen, shown)}.`;
    return {
      message,
      expected: wanted,
      diff:
        isStructure || areLongTexts
          ? maskedDiff(diffJson(expected, actual, steps), "expected", seen.connection.log.redactor)
          : undefined,
      help: whyUnequal(expected, actual),
    };
  });
}

function placeOfDifference(a: string, b: string): string {
  const lines = a.slice(0, firstDifference(a, b)).split("\n");
  const character = `character ${(lines.at(-1)?.length ?? 0) + 1}`;
  return lines.length > 1 ? `line ${lines.length}, ${character}` : character;
}

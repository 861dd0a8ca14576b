import { anyJson, boolean } from "../../files/shape.js";
import { diffJson } from "../../json/diff.js";
import { jsonEqual } from "../../json/equal.js";
import { subsetGaps } from "../../json/subset.js";
import { isObject, type Json, jsonType, type Steps } from "../../json/value.js";
import { kind, maskedDiff, quote, type Verdict, verdict } from "./check.js";
import { bounded, bounds, describeBounds, isWithin, path, pattern, requireBounds } from "./keys.js";
import { onFirst, onSelection, type Selection, selecting } from "./selection.js";

export const jsonpath = kind(
  "What a path matches. Every operator that is given must hold; with none, there must be a match.",
  {
    ...selecting,
    path,
    notEmpty: boolean.optional(),
    equals: anyJson.describe("The only match, or else the list of matches. [] asserts that there is none.").optional(),
    contains: anyJson.describe("Some match has this substring, or equals this value.").optional(),
    matches: pattern.optional(),
  },
  (keys) =>
    onSelection(keys, (selection) => {
      const { notEmpty, equals, contains, matches } = keys;
      const { values, seen } = selection;
      const verdicts: Verdict[] = [];
      const isText = (value: Json): value is string => typeof value === "string";
      if (notEmpty !== undefined) {
        const passed = values.some((value) => !isEmpty(value)) === notEmpty;
        verdicts.push(expectOf(selection, passed, () => (notEmpty ? "not to be empty" : "to be empty")));
      }
      if (equals !== undefined) verdicts.push(matchesEqual(selection, equals));
      if (contains !== undefined) verdicts.push(someContains(selection, contains, false));
      if (matches !== undefined) {
        const passed = bounded(seen, () => values.filter(isText).some((value) => matches.test(value)));
        verdicts.push(expectOf(selection, passed, () => `to match ${matches}`));
      }
      const failures = verdicts.filter(({ passed }) => !passed);
      const [first = expectOf(selection, values.length > 0, () => "to exist")] =
        failures.length > 0 ? failures : verdicts;
      return failures.length > 1
        ? { ...first, message: [...new Set(failures.map(({ message }) => message))].join(" ") }
        : first;
    }),
);

export const contains = kind(
  "Some match has the substring, holds an equal element, or equals the value.",
  { ...selecting, value: anyJson },
  (keys, at) => {
    if (keys.value === "") at.child("value").fail("Every text contains the empty text, so this cannot fail.");
    return onSelection(keys, (selection) => someContains(selection, keys.value, true));
  },
);

export const equals = kind(
  "The first match equals the value.",
  { ...selecting, value: anyJson.optional(), equals: anyJson.describe("Another name for value.").optional() },
  (keys, at) => {
    const expected = keys.value !== undefined ? keys.value : keys.equals;
    if (expected === undefined) return at.fail('The key "value" is missing.');
    if (keys.value !== undefined && keys.equals !== undefined)
      at.child("equals").fail('Give "value" or "equals", not both.');
    return onFirst(keys, ({ value, steps }, selection) => compare(selection, expected, value, steps));
  },
);

export const subset = kind(
  "The first match has at least these keys and elements.",
  {
    ...selecting,
    value: anyJson,
    ordered: boolean.describe("Arrays must have the same length and order.").optional(),
  },
  (keys, at) => {
    const { value: template, ordered } = keys;
    if (isEmpty(template) && (isObject(template) || (Array.isArray(template) && !ordered))) {
      at.child("value").fail("An empty value is a subset of anything, so this cannot fail.");
    }
    return onFirst(keys, ({ value, steps }, selection) => {
      const gaps = subsetGaps(template, value, ordered, steps);
      return verdict(gaps.length === 0, selection.shown[0], () => ({
        message: `Expected ${selection.name} to have all of the given value.`,
        expected: selection.maskLike(template),
        diff: maskedDiff(selection.seen, gaps),
      }));
    });
  },
);

export const notEmpty = kind('The first match is not missing, null, "", [] or {}.', selecting, (keys) =>
  onFirst(keys, ({ value }, { name, shown, seen }) =>
    verdict(!isEmpty(value), shown[0], () => ({
      message: `Expected ${name} not to be empty, got ${quote(seen, value)}.`,
    })),
  ),
);

export const count = kind(
  "The length of an array, or the number of matches of a path with a wildcard or filter.",
  { ...selecting, ...bounds },
  (keys, at) => {
    requireBounds(keys, at);
    return onSelection(keys, (selection) => {
      const { path, values, name, root } = selection;
      const [first] = values;
      if (first === undefined && (path.isSingular || path.trace(root).missing !== undefined)) {
        return { passed: false, ...selection.nothing() };
      }
      // `$.items[*].tags` has always meant the length of the first array, and existing suites rely on it.
      const isLength = Array.isArray(first) && (path.isSingular || path.isLenient);
      if (!isLength && path.isSingular) {
        return {
          passed: false,
          message: `Expected ${name} to be an array to count, got ${quote(selection.seen, selection.shown[0])}.`,
        };
      }
      const number = isLength ? first.length : values.length;
      return verdict(isWithin(number, keys), number, () => ({
        message: `Expected ${name} to have ${describeBounds(keys)} ${isLength ? "elements" : "matches"}, got ${number}.`,
      }));
    });
  },
);

function isEmpty(value: Json): boolean {
  if (Array.isArray(value)) return value.length === 0;
  return isObject(value) ? Object.keys(value).length === 0 : value === null || value === "";
}

function expectOf(selection: Selection, passed: boolean, expectation: () => string): Verdict {
  const { shown, seen } = selection;
  return verdict(passed, shown, () => {
    if (shown.length === 0) return selection.nothing();
    return {
      message: `Expected ${selection.name} ${expectation()}, got ${quote(seen, shown.length === 1 ? shown[0] : shown)}.`,
    };
  });
}

function someContains(selection: Selection, wanted: Json, looksInArrays: boolean): Verdict {
  const inArray = (value: Json): boolean => Array.isArray(value) && value.some((item) => jsonEqual(item, wanted));
  const passed = selection.values.some(
    (value) =>
      (typeof value === "string" && typeof wanted === "string" ? value.includes(wanted) : jsonEqual(value, wanted)) ||
      (looksInArrays && inArray(value)),
  );
  const result = expectOf(selection, passed, () => `to contain ${quote(selection.seen, selection.maskLike(wanted))}`);
  if (passed) return result;
  const help = selection.values.some(inArray)
    ? "jsonpath does not look inside an array. End the path with [*]."
    : result.help;
  return { ...result, expected: selection.maskLike(wanted), help };
}

function matchesEqual(selection: Selection, expected: Json): Verdict {
  const { matches, values, path } = selection;
  const [only] = matches;
  // A list that happens to have one element is still a list.
  const isListOfOne = !path.isSingular && jsonEqual(values, expected);
  if (only && matches.length === 1 && !isListOfOne) return compare(selection, expected, only.value, only.steps);
  if (matches.length === 0 && !jsonEqual(expected, []))
    return { passed: false, actual: [], expected, ...selection.nothing() };
  return compare(selection, expected, values, []);
}

function compare(selection: Selection, expected: Json, actual: Json, steps: Steps): Verdict {
  const { seen, name } = selection;
  const shown = selection.maskLike(actual);
  return verdict(jsonEqual(expected, actual), shown, () => {
    const wanted = selection.maskLike(expected);
    const [wantedType, actualType] = [jsonType(expected), jsonType(actual)];
    const isStructure = wantedType === actualType && (actualType === "object" || actualType === "array");
    return {
      message: `Expected ${name} to equal ${quote(seen, wanted)}, got ${quote(seen, shown)}.`,
      expected: wanted,
      diff: isStructure ? maskedDiff(seen, diffJson(expected, actual, steps)) : undefined,
      help: wantedType === actualType ? undefined : `The types differ: expected ${wantedType}, got ${actualType}.`,
    };
  });
}

import type { Place } from "../../../base/files/shape/place.js";
import { anyJson, boolean, needsOneOf } from "../../../base/files/shape/shape.js";
import { stringifyJson } from "../../../base/json/codec.js";
import { jsonEqual } from "../../../base/json/equal.js";
import type { Match } from "../../../base/json/path.js";
import { isEmpty, isObject, type Json } from "../../../base/json/value.js";
import { type CheckResult, checkResult, LONGEST_QUOTE, quote } from "./check.js";
import { type Comparison, whyNotSearched, whyOtherKeys } from "./comparable.js";
import { hasSubset, isEqualTo, matchesEqual } from "./equality.js";
import { whyNotContained } from "./hints.js";
import { bounded, bounds, describeCount, isWithin, NEEDS_BOUND, path, pattern, requireBounds } from "./keys.js";
import { matchersIn } from "./matcher-shapes.js";
import { type Negation, valueKind } from "./negation.js";
import { allHold, onEach, onSelection, type Selection, selecting } from "./selection.js";

const SLASHED = /^\\\/.*\\\/[gimsu]*$/;

export const jsonpath = valueKind(
  "What a path matches. Every operator that is given must hold; with none, there must be a match.",
  {
    ...selecting,
    path,
    notEmpty: boolean.optional(),
    equals: anyJson.describe("The only match, or else the list of matches. [] asserts that there is none.").optional(),
    contains: anyJson.describe("Some match has this substring, or equals this value.").optional(),
    matches: pattern.optional(),
  },
  (keys, at) => {
    refuseEmptyText(keys.contains, at.child("contains"));
    return onSelection(keys, (selection) => {
      const { notEmpty, equals, contains, matches } = keys;
      const { values, seen } = selection;
      const checkResults: CheckResult[] = [];
      const isText = (value: Json): value is string => typeof value === "string";
      if (notEmpty !== undefined) {
        const passed = values.some((value) => !isEmpty(value)) === notEmpty;
        checkResults.push(expectOf(selection, passed, () => (notEmpty ? "not to be empty" : "to be empty")));
      }
      if (equals !== undefined) checkResults.push(matchesEqual(selection, equals));
      if (contains !== undefined) checkResults.push(someContains(selection, contains, false));
      if (matches !== undefined) {
        const passed = bounded(seen, () => values.filter(isText).some((value) => matches.test(value)));
        const help = SLASHED.test(matches.source) ? "Write the pattern without slashes or flags." : undefined;
        checkResults.push(expectOf(selection, passed, () => `to match ${matches}`, help));
      }
      const failures = checkResults.filter(({ passed }) => !passed);
      const [first = expectOf(selection, values.length > 0, () => "to exist")] =
        failures.length > 0 ? failures : checkResults;
      return failures.length > 1
        ? { ...first, message: [...new Set(failures.map(({ message }) => message))].join(" ") }
        : first;
    });
  },
  ({ notEmpty, equals, contains, matches }, at) => {
    if ([notEmpty, equals, contains, matches].filter((operator) => operator !== undefined).length > 1)
      at.child("not").fail("With several operators, not is ambiguous.", "Write one assertion for each.");
    if (equals !== undefined)
      return {
        ...notEqual(equals, "literal"),
        isOfList: ({ path, values }) => !path.isSingular && Array.isArray(equals) && !values.some(Array.isArray),
      };
    if (contains !== undefined) return notContaining(contains, false);
    if (notEmpty !== undefined) return { expectation: () => (notEmpty ? "to be empty" : "not to be empty") };
    if (!matches) return { expectation: () => "not to exist", isAbsence: true };
    if (SLASHED.test(matches.source)) at.child("matches").fail("Write the pattern without slashes or flags.");
    return { expectation: () => `not to match ${matches}`, whyIdle: (values) => whyNotSearched("", values, false) };
  },
);

export const contains = valueKind(
  "Some match has the substring, holds an equal element, or equals the value.",
  { ...selecting, value: anyJson },
  (keys, at) => {
    refuseEmptyText(keys.value, at.child("value"));
    return onSelection(keys, (selection) => someContains(selection, keys.value, true));
  },
  ({ value }) => notContaining(value, true),
);

export const equals = valueKind(
  "Every match equals the value.",
  {
    ...selecting,
    value: anyJson.describe("It may hold matchers, such as { $any: uuid }.").optional(),
    equals: anyJson.describe("Another name for value.").optional(),
  },
  (keys, at) => {
    const expected = keys.value !== undefined ? keys.value : keys.equals;
    if (expected === undefined) return at.fail('The key "value" is missing.');
    if (keys.value !== undefined && keys.equals !== undefined)
      at.child("equals").fail('Give "value" or "equals", not both.');
    return isEqualTo(keys, expected, matchersIn(expected, at.child(keys.value !== undefined ? "value" : "equals")));
  },
  ({ value, equals = null }) => notEqual(value === undefined ? equals : value, "equals"),
).constrain(needsOneOf("value", "equals"));

export const subset = valueKind(
  "Every match has at least these keys and elements.",
  {
    ...selecting,
    value: anyJson.describe("It may hold matchers, such as { $any: uuid } and { $matches: PATTERN }."),
    ordered: boolean.describe("Arrays must have the same length and order.").optional(),
  },
  (keys, at) => {
    const { value: template, ordered } = keys;
    if (isEmpty(template) && (isObject(template) || (Array.isArray(template) && !ordered))) {
      at.child("value").fail("An empty value is a subset of anything, so this cannot fail.");
    }
    return hasSubset(keys, template, ordered, matchersIn(template, at.child("value")));
  },
  ({ value }) => ({
    expectation: (selection) => `not to include ${quoteLike(selection, value)}`,
    whyIdle: (values) => whyOtherKeys(value, values, "subset"),
  }),
);

export const notEmpty = valueKind(
  'There is a match, and none is null, "", [] or {}.',
  selecting,
  (keys) =>
    onEach(keys, ({ value }, { name, shown, seen }) =>
      checkResult(!isEmpty(value), shown[0], () => ({
        message: `Expected ${name} not to be empty, got ${quote(seen, value)}.`,
      })),
    ),
  () => ({ expectation: () => "to be empty" }),
);

export const count = valueKind(
  "The length of an array, or the number of matches of a path with a wildcard or filter.",
  { ...selecting, ...bounds },
  (keys, at) => {
    requireBounds(keys, at);
    const counted = ({ name }: Selection, number: number, one: string, many: string): CheckResult =>
      checkResult(isWithin(number, keys), number, () => ({
        message: `Expected ${name} to have ${describeCount(keys, one, many)}, got ${number}.`,
      }));
    return onSelection(
      keys,
      (selection) => {
        const { path, values, root } = selection;
        const [first] = values;
        if (first === undefined && (path.isSingular || path.trace(root).missing !== undefined)) {
          return { passed: false, ...selection.nothing() };
        }
        // A wildcard on a string or a number matches nothing, which must not be treated as an empty list.
        const { reached } = path.trace(root);
        const isScalar = !Array.isArray(reached.value) && !isObject(reached.value);
        if (countsElements(selection)) {
          return allHold(selection, (match, one) =>
            Array.isArray(match.value) ? counted(one, match.value.length, "element", "elements") : noArray(one, match),
          );
        }
        return isScalar ? noArray(selection, reached) : counted(selection, values.length, "match", "matches");
      },
      true,
    );
  },
  (keys) => ({
    expectation: () => `not to have ${describeCount(keys, "element", "elements")}`,
    whyIdle: (values) => (values.every(Array.isArray) ? undefined : "it is not an array to count."),
    isOfList: (selection) => !countsElements(selection),
  }),
).constrain(NEEDS_BOUND);

/** `$.items[*].tags` means the length of each array, and existing suites rely on it. */
function countsElements({ path, values }: Selection): boolean {
  const hasArrays = /\*\]?$/.test(path.text.trim()) ? Array.isArray(values[0]) : values.some(Array.isArray);
  return path.isSingular || (path.isLenient && hasArrays);
}

function notEqual(value: Json, how: Comparison): Negation {
  return {
    expectation: (selection) => `not to equal ${quoteLike(selection, value)}`,
    whyIdle: (values) => whyOtherKeys(value, values, how),
  };
}

function notContaining(value: Json, looksInArrays: boolean): Negation {
  return {
    expectation: (selection) => `not to contain ${quoteLike(selection, value)}`,
    whyIdle: (values) => whyNotSearched(value, values, looksInArrays),
  };
}

function quoteLike(selection: Selection, value: Json): string {
  return quote(selection.seen, selection.maskLike(value));
}

function noArray({ name, seen }: Selection, { value, steps }: Match): CheckResult {
  return {
    passed: false,
    message: `Expected ${name} to be an array to count, got ${quote(seen, value, steps)}.`,
    help: isObject(value) ? "To count the keys of an object, end the path with .*" : undefined,
  };
}

function refuseEmptyText(wanted: Json | undefined, at: Place): void {
  if (wanted === "") at.fail("Every text contains the empty text, so this cannot fail.");
}

function expectOf(selection: Selection, passed: boolean, expectation: () => string, help?: string): CheckResult {
  const { shown, seen } = selection;
  return checkResult(passed, shown, () => {
    if (shown.length === 0) return selection.nothing();
    return {
      message: `Expected ${selection.name} ${expectation()}, got ${quote(seen, shown.length === 1 ? shown[0] : shown)}.`,
      help,
    };
  });
}

function someContains(selection: Selection, wanted: Json, looksInArrays: boolean): CheckResult {
  const inArray = (value: Json): boolean => Array.isArray(value) && value.some((item) => jsonEqual(item, wanted));
  const passed = selection.values.some(
    (value) =>
      (typeof value === "string" && typeof wanted === "string" ? value.includes(wanted) : jsonEqual(value, wanted)) ||
      (looksInArrays && inArray(value)),
  );
  const result = expectOf(selection, passed, () => `to contain ${quoteLike(selection, wanted)}`);
  if (passed || selection.matches.length === 0) return result;
  const help = selection.values.some(inArray)
    ? "jsonpath does not look inside an array. End the path with [*]."
    : whyNotContained(wanted, selection.values);
  // With `expected`, reporters show both values in full, which adds something only if the message had to cut them.
  const isCut = stringifyJson(selection.shown).length > LONGEST_QUOTE;
  return { ...result, expected: isCut ? selection.maskLike(wanted) : undefined, help };
}

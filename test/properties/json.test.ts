import { expect, test } from "vitest";
import { parseJson, stringifyJson } from "../../src/base/json/codec.js";
import { diffJson } from "../../src/base/json/diff.js";
import { jsonEqual } from "../../src/base/json/equal.js";
import { compilePath, type Path, PathError } from "../../src/base/json/path.js";
import { formatSteps, toPointer } from "../../src/base/json/steps.js";
import { isSubset, subsetMismatches } from "../../src/base/json/subset.js";
import { isObject, valueAt } from "../../src/base/json/value.js";
import { pointerPath } from "../../src/base/schema/model/pointer.js";
import { anyJson, anyText, childrenOf, forAll, placesIn, some } from "./support.js";

test("JSON survives writing and reading, with every digit", () =>
  forAll((rng) => {
    const value = anyJson(rng);
    const text = stringifyJson(value, rng.pick([undefined, 2]));
    expect(jsonEqual(parseJson(text), value)).toBe(true);
    expect(stringifyJson(parseJson(text))).toBe(stringifyJson(value));
  }));

test("the path and the pointer that we print for a value select that value alone", () =>
  forAll((rng) => {
    const document = anyJson(rng);
    for (const { steps, value } of placesIn(document)) {
      for (const path of [compilePath(formatSteps(steps)), pointerPath(toPointer(steps))]) {
        const matches = path.select(document);
        expect(
          matches.map((match) => match.steps),
          path.text,
        ).toEqual([steps]);
        expect(matches[0].value).toBe(value);
        expect(path.isSingular).toBe(true);
      }
    }
  }));

test("any text is a path or is refused as one, and what a path selects is there", () =>
  forAll((rng) => {
    const document = { a: [anyJson(rng), { b: anyJson(rng) }], b: anyJson(rng) };
    const text = anyText(rng, [
      "$",
      ".a",
      ".b",
      "..",
      ".*",
      "[0]",
      "[1]",
      "[*]",
      "[-1]",
      "[?@.b]",
      "['a']",
      "[",
      "]",
      "'",
      " ",
      "a",
      ".0",
    ]);
    let path: Path;
    try {
      path = compilePath(text);
    } catch (error) {
      return expect(error).toBeInstanceOf(PathError);
    }
    const matches = path.select(document);
    for (const { steps, value } of matches) expect(valueAt(document, ...steps), text).toBe(value);
    if (path.isSingular) expect(matches.length, text).toBeLessThanOrEqual(1);
  }));

/** The definition, tried in every way: slow, and too plain to be wrong. */
function isSubsetByTrial(template, actual): boolean {
  if (isObject(template) && isObject(actual)) {
    return Object.entries(template).every(
      ([key, part]) => Object.hasOwn(actual, key) && isSubsetByTrial(part, actual[key]),
    );
  }
  if (!Array.isArray(template) || !Array.isArray(actual)) return jsonEqual(template, actual);
  const [first, ...rest] = template;
  return (
    template.length === 0 ||
    actual.some(
      (element, index) => isSubsetByTrial(first, element) && isSubsetByTrial(rest, actual.toSpliced(index, 1)),
    )
  );
}

test("subset matching agrees with trying every pairing of elements", () => {
  const verdicts = new Set();
  forAll((rng) => {
    const element = () =>
      Object.fromEntries(some(rng, 3, () => [rng.pick(["a", "b", "c"]), rng.pick([1, 1, [1], [1, 1]])]));
    const [template, actual] = [some(rng, 4, element), some(rng, 6, element)];
    verdicts.add(isSubset(template, actual));
    expect(isSubset(template, actual), stringifyJson([template, actual])).toBe(isSubsetByTrial(template, actual));
  });
  expect(verdicts.size).toBe(2);
});

test("a value with parts left out and its arrays reversed is a subset of it", () =>
  forAll((rng) => {
    const thinned = (value) => {
      const kept = childrenOf(value).flatMap(([step, child]) => (rng.chance(0.7) ? [[step, thinned(child)]] : []));
      return Array.isArray(value)
        ? kept.map(([, child]) => child).reverse()
        : isObject(value)
          ? Object.fromEntries(kept)
          : value;
    };
    const value = anyJson(rng);
    expect(subsetMismatches(thinned(value), value)).toEqual([]);
    expect(subsetMismatches({ value, more: 1 }, { value })).toHaveLength(1);
  }));

test("a diff is empty only for equal values, and each difference is where it says", () =>
  forAll((rng) => {
    const before = anyJson(rng);
    const after = rng.chance(0.3) ? parseJson(stringifyJson(before)) : anyJson(rng);
    const differences = diffJson(before, after);
    expect(differences.length === 0).toBe(jsonEqual(before, after));
    for (const { steps, ...sides } of differences) {
      expect(sides).toEqual({ before: valueAt(before, ...steps), after: valueAt(after, ...steps) });
    }
  }));

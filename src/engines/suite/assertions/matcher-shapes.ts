import type { Place } from "../../../base/files/shape/place.js";
import { object, oneOf, Shape } from "../../../base/files/shape/shape.js";
import { isObject, type Json, mapChildren, valueAt } from "../../../base/json/value.js";
import { fitsMatcher, looksLikeMatcher, MATCHER_TYPES, type Matcher } from "../matchers.js";
import type { Observation } from "./check.js";
import { bounded, pattern } from "./keys.js";

const type = oneOf(MATCHER_TYPES);
const any = object({ $any: type });
const matching = object({ $matches: pattern }).map(({ $matches }) => ({ $matches: $matches.source }));

/** Where nothing but a matcher can stand, `uuid` is short for `{ $any: uuid }`. */
export const matcherShape = new Shape<Matcher>({ anyOf: [type.schema, any.schema, matching.schema] }, (value, at) => {
  if (!isObject(value)) return { $any: type.read(value, at) };
  return value.$any === undefined ? matching.read(value, at) : any.read(value, at);
});

/** The matchers in an expected value, by the object that spells each. What a placeholder brought in stays data. */
export function matchersIn(expected: Json, at: Place, found = new Map<Json, Matcher>()): Map<Json, Matcher> {
  if (looksLikeMatcher(expected) && isObject(valueAt(at.reading.document.value, ...at.steps)))
    return found.set(expected, matcherShape.read(expected, at));
  mapChildren(expected, (child, step) => {
    if (typeof child === "object") matchersIn(child, at.into(step), found);
    return child;
  });
  return found;
}

export function fits(seen: Observation, matcher: Matcher, value: Json): boolean {
  return "$any" in matcher ? fitsMatcher(matcher, value) : bounded(seen, () => fitsMatcher(matcher, value));
}

import { isNumber, isObject, type Json, type JsonObject } from "../../base/json/value.js";

const UUID = /^[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$/i;
const ISO_TIME =
  /^\d{4}-(?:0[1-9]|1[0-2])-(?:0[1-9]|[12]\d|3[01])[T ](?:[01]\d|2[0-3]):[0-5]\d(?::(?:[0-5]\d|60)(?:[.,]\d+)?)?(?:Z| ?[+-]\d\d(?::?\d\d)?| UTC)?$/i;
const HTTP_DATE = /^[A-Z][a-z]{2}, \d\d [A-Z][a-z]{2} \d{4} \d\d:\d\d:\d\d (?:GMT|[+-]\d{4})$/;
/** September 2001, in seconds. A smaller number is more likely a count, or a time that was never set. */
const EARLIEST_EPOCH = 1e9;

const TYPES = {
  uuid: (value: Json) => typeof value === "string" && UUID.test(value),
  timestamp: (value: Json) =>
    typeof value === "string"
      ? ISO_TIME.test(value) || HTTP_DATE.test(value)
      : isNumber(value) && Number(String(value)) >= EARLIEST_EPOCH,
  number: isNumber,
  string: (value: Json) => typeof value === "string",
  value: () => true,
};

export type MatcherType = keyof typeof TYPES;
export const MATCHER_TYPES = Object.keys(TYPES) as MatcherType[];

/** Stands for a value that changes between runs. This is also how a suite writes it. */
export type Matcher = { $any: MatcherType } | { $matches: string };

/** Whether a value has a matcher's form. Its type or pattern may still be wrong. */
export function looksLikeMatcher(value: Json | undefined): value is JsonObject {
  return isObject(value) && Object.keys(value).length === 1 && typeof (value.$any ?? value.$matches) === "string";
}

/** The caller bounds the time of a pattern. */
export function fitsMatcher(matcher: Matcher, value: Json): boolean {
  if ("$any" in matcher) return TYPES[matcher.$any](value);
  return typeof value === "string" && new RegExp(matcher.$matches).test(value);
}

export function describeMatcher(matcher: Matcher): string {
  return "$any" in matcher ? `any ${matcher.$any}` : `text that matches /${matcher.$matches}/`;
}

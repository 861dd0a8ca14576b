import { jsonEqual } from "../../../base/json/equal.js";
import { jsonInside } from "../../../base/json/leaves.js";
import { lastKeyOf } from "../../../base/json/steps.js";
import { entriesOf, isNumber, isObject, type Json, type Steps, valueAt } from "../../../base/json/value.js";
import { MASK } from "../../../base/secrets/redact.js";
import { fitsMatcher, looksLikeMatcher, type Matcher } from "../../suite/matchers.js";
import { isMadeUpKey, matcherFor, patternOf } from "../../suite/volatile.js";

/** The most characters of values that one test holds. */
export const MOST_EXPECTED = 200_000;
// V8 refuses a pattern with more than 32767 characters in a row.
const LONGEST_MATCHED_TEXT = 30_000;
const BASE64 = /^[\w+/]{64,}={0,2}$/;

/** Why a test checks only a part of its result. */
export type Omission = "size" | "keys" | "varies" | "names" | "secret";

/** A value in the first result, and in its repeats. */
export type Versions = (Json | undefined)[];

export interface Surroundings {
  /** Values that will be others in the next run, wherever they stand. */
  captured: string[];
  /** The same, and the result's own ids, which its prose and paths may repeat. */
  known: string[];
  /** Whether a value under this key only repeats the request, and so will be the same in the next run. */
  isEcho(name: string, value: Json): boolean;
  omit(omission: Omission): void;
  /** Takes over a text that holds JSON. Without it, such a text is prose. */
  enter?(steps: Steps, versions: Versions): void;
}

/** What to expect of a value: itself, with a matcher in place of each part that is likely to change. */
export function expectedValue(versions: Versions, steps: Steps, around: Surroundings): Json {
  const [value = null] = versions;
  const below = (step: string | number): Json =>
    expectedValue(
      versions.map((each) => valueAt(each, step)),
      [...steps, step],
      around,
    );
  if (Array.isArray(value) && versions.every((each) => Array.isArray(each) && each.length === value.length))
    return value.map((_, index) => below(index));
  if (isObject(value) && versions.every(isObject)) {
    const keys = entriesOf(value).map(([key]) => key);
    const lasting = keys.filter((key) => !isMadeUpKey(key, around.captured) && versions.every((each) => key in each));
    if (versions.some((each) => entriesOf(each).length > lasting.length)) around.omit("keys");
    if (lasting.length === 0 && keys.length > 0) return { $any: "value" };
    const expected = Object.fromEntries(lasting.map((key) => [key, below(key)]));
    // A server's own `{ "$any": "x" }` must not be read as a matcher.
    return looksLikeMatcher(expected) ? { [String(lasting[0])]: { $any: "string" } } : expected;
  }
  if (around.enter && versions.every((each) => jsonInside(each) !== undefined)) {
    around.enter(steps, versions.map(jsonInside));
    return { $any: "string" };
  }
  return matcherOfLeaf(lastKeyOf(steps), value, versions, around) ?? value;
}

/** Stands for any value of this one's type. */
export function anyLike(...versions: Versions): Matcher {
  if (versions.every(isNumber)) return { $any: "number" };
  return { $any: versions.every((each) => typeof each === "string") ? "string" : "value" };
}

function matcherOfLeaf(name: string, value: Json, versions: Versions, around: Surroundings): Matcher | undefined {
  const isSteady = versions.every((each) => jsonEqual(each, value));
  // What a mask hides need not be text.
  if (value === MASK) return { $any: "value" };
  if (isSteady && around.isEcho(name, value)) return undefined;
  if (versions.every((each): each is string => typeof each === "string"))
    return matcherOfText(name, versions, isSteady, around);
  if (versions.every(isNumber)) {
    const isCaptured = around.captured.includes(String(value));
    return matcherFor(name, value, ...versions) ?? (isSteady && !isCaptured ? undefined : { $any: "number" });
  }
  if (isSteady) return undefined;
  around.omit("varies");
  return anyLike(...versions);
}

function matcherOfText(name: string, texts: string[], isSteady: boolean, around: Surroundings): Matcher | undefined {
  const [text = "", ...others] = texts;
  const partly = (omission: Omission, matcher: Matcher = { $any: "string" }): Matcher => {
    around.omit(omission);
    return texts.every((each) => fitsMatcher(matcher, each)) ? matcher : { $any: "string" };
  };
  const known = /[\s/]/.test(text) ? around.known : around.captured;
  const firstLines = (): Matcher => {
    const lines = text.slice(0, Math.max(0, text.lastIndexOf("\n", LONGEST_MATCHED_TEXT / 10)));
    return partly("size", lines ? { $matches: `^${patternOf(lines, known).source}` } : undefined);
  };
  if (text.length > MOST_EXPECTED) return firstLines();
  // An image is full of what looks like ids.
  if ((name === "data" || name === "blob") && BASE64.test(text)) return isSteady ? undefined : partly("varies");
  const byKey = text.length <= LONGEST_MATCHED_TEXT ? matcherFor(name, text, ...others) : undefined;
  if (byKey && "$any" in byKey) return byKey;
  const { source, isLiteral } = patternOf(text, known, (part) => isSteady && around.isEcho("id", part));
  if (isLiteral && isSteady) return undefined;
  if (text.length > LONGEST_MATCHED_TEXT) return firstLines();
  // In a text that is seen to change, it may be the numbers that do.
  const matchers = [source, source.replace(/\d+(?:\\\.\d+)?/g, "[\\d.]+")].map((each) => ({ $matches: `^${each}$` }));
  return matchers.find((matcher) => texts.every((each) => fitsMatcher(matcher, each))) ?? partly("varies");
}

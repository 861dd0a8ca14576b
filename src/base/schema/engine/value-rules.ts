import { jsonEqual } from "../../json/equal.js";
import { entriesOf, isNumber, isObject, type Json, listAt } from "../../json/value.js";
import { plural } from "../../text/escape.js";
import { compareNumbers, isMultipleOf } from "../model/numbers.js";
import { compilePattern } from "../model/pattern.js";
import { declaredTypes, hasType } from "../model/types.js";
import { expectedGot, showChoices, showValue } from "../model/violation.js";
import type { Rule } from "./rule.js";

/** The keywords that look at one value. */
export const VALUE_RULES: Record<string, Rule> = {
  type: (_, { schema, value }) => {
    const types = declaredTypes(schema);
    return types.some((type) => hasType(value, type)) ? undefined : expectedGot(types.join(" or "), value);
  },
  const: (expected, { value }) => (jsonEqual(expected, value) ? undefined : mismatch(showValue(expected), value)),
  enum: (choices, { value }) => {
    if (listAt(choices).some((choice) => jsonEqual(choice, value))) return undefined;
    return mismatch(`one of ${showChoices(listAt(choices)) || "no values"}`, value);
  },
  minimum: (limit, visit) => bound(visit.schema.exclusiveMinimum === true ? "more than" : "at least")(limit, visit),
  maximum: (limit, visit) => bound(visit.schema.exclusiveMaximum === true ? "less than" : "at most")(limit, visit),
  exclusiveMinimum: bound("more than"),
  exclusiveMaximum: bound("less than"),
  multipleOf: (divisor, { value }) => {
    if (!isNumber(value) || !isNumber(divisor) || isMultipleOf(value, divisor)) return undefined;
    return mismatch(`a multiple of ${divisor}`, value);
  },
  minLength: size("at least", "character", lengthOf),
  maxLength: size("at most", "character", lengthOf),
  minItems: size("at least", "item", itemCount),
  maxItems: size("at most", "item", itemCount),
  minProperties: size("at least", "key", keyCount),
  maxProperties: size("at most", "key", keyCount),
  pattern: (source, { value }) => {
    if (typeof value !== "string" || compilePattern(String(source)).test(value)) return undefined;
    return mismatch(`a match for /${source}/`, value);
  },
  format: (name, { value, engine }) =>
    engine.fitsFormat?.(String(name), value) === false ? mismatch(`the format ${name}`, value) : undefined,
  uniqueItems: (isAsked, { value }) => (isAsked && Array.isArray(value) ? firstRepeat(value) : undefined),
};

const HOLDS = {
  "at least": (order: number): boolean => order >= 0,
  "at most": (order: number): boolean => order <= 0,
  "more than": (order: number): boolean => order > 0,
  "less than": (order: number): boolean => order < 0,
};
type Relation = keyof typeof HOLDS;

function bound(relation: Relation): Rule {
  return (limit, { value }) => {
    if (!isNumber(value) || !isNumber(limit) || HOLDS[relation](compareNumbers(value, limit))) return undefined;
    return mismatch(`${relation} ${limit}`, value);
  };
}

function size(relation: Relation, noun: string, measure: (value: Json) => number | undefined): Rule {
  return (limit, { value }) => {
    const actual = measure(value);
    if (actual === undefined || HOLDS[relation](actual - Number(limit))) return undefined;
    return `expected ${relation} ${plural(Number(limit), noun)}, got ${actual}`;
  };
}

function lengthOf(value: Json): number | undefined {
  return typeof value === "string" ? value.replace(/[\ud800-\udbff][\udc00-\udfff]/g, "_").length : undefined;
}

function itemCount(value: Json): number | undefined {
  return Array.isArray(value) ? value.length : undefined;
}

function keyCount(value: Json): number | undefined {
  return isObject(value) ? entriesOf(value).length : undefined;
}

function mismatch(expected: string, value: Json): string {
  return `expected ${expected}, got ${showValue(value)}`;
}

function firstRepeat(items: Json[]): string | undefined {
  const seen = new Map<string, number[]>();
  for (const [index, item] of items.entries()) {
    const key = fingerprint(item);
    const alike = seen.get(key) ?? [];
    const twin = alike.find((other) => jsonEqual(items[other], item));
    if (twin !== undefined) return `expected unique items, but items ${twin} and ${index} are both ${showValue(item)}`;
    seen.set(key, [...alike, index]);
  }
  return undefined;
}

/** A key shared by equal values, which avoids comparing every pair in a long list. */
function fingerprint(value: Json): string {
  if (Array.isArray(value)) return `[${value.map(fingerprint)}]`;
  if (!isObject(value)) return String(isNumber(value) ? Number(value) : value);
  const members = entriesOf(value).map(([key, child]) => `${key}:${fingerprint(child)}`);
  return `{${members.sort()}}`;
}

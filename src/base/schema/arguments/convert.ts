import { parseJsonAsTyped } from "../../json/codec.js";
import { jsonEqual } from "../../json/equal.js";
import type { Json, JsonObject } from "../../json/value.js";
import { alternativesOf, choicesOf, itemSchema, typesOf } from "../model/alternatives.js";
import { hasType, type TypeName } from "../model/types.js";
import { showChoices } from "../model/violation.js";

/** The value converted from a string. If the string fits no alternative, `expected` says what would. */
export interface Conversion {
  value: Json;
  expected?: string;
}

const MOST_ARRAY_LEVELS = 8;

/** Converts by what the alternatives declare, never by how the text looks. With none, it is a string. */
export function convertText(text: string, alternatives: JsonObject[], root: Json, level = 0): Conversion {
  const open = alternatives.filter((alternative) => !choicesOf(alternative));
  const choices = alternatives.flatMap((alternative) => choicesOf(alternative) ?? []);
  if (alternatives.length === 0 || choices.includes(text) || admits(open, "string")) return { value: text };

  const json = readJson(text);
  const fits = (candidates: JsonObject[]): boolean =>
    json !== undefined && candidates.flatMap(typesOf).some((type) => type !== "string" && hasType(json, type));
  if (json !== undefined && typeof json !== "string") {
    if (fits(open) || choices.some((choice) => jsonEqual(choice, json))) return { value: json };
  }
  if (open.some((alternative) => typesOf(alternative).length === 0)) {
    return { value: /^\s*[[{]/.test(text) ? (json ?? text) : text };
  }
  // A malformed JSON array is a typo, not a list with one string in it.
  if (admits(open, "array") && level < MOST_ARRAY_LEVELS && !text.startsWith("[")) {
    const item = convertText(text, itemAlternatives(open, 0, root), root, level + 1);
    return { ...item, value: [item.value] };
  }
  const types = [...new Set(open.flatMap(typesOf))].map((type) => NAMES[type] ?? type);
  const expected = [...(choices.length > 0 ? [`one of ${showChoices(choices)}`] : []), ...types].join(" or ");
  return { value: json !== undefined && fits(alternatives) && !admits(alternatives, "string") ? json : text, expected };
}

const NAMES: Partial<Record<TypeName, string>> = {
  integer: "an integer",
  number: "a number",
  boolean: "true or false",
  array: "a JSON array",
  object: "a JSON object",
};

export function admits(alternatives: JsonObject[], type: TypeName): boolean {
  return alternatives.some((alternative) => typesOf(alternative).includes(type));
}

export function itemAlternatives(alternatives: JsonObject[], index: number, root: Json): JsonObject[] {
  const arrays = alternatives.filter((alternative) => admits([alternative], "array"));
  return arrays.flatMap((array) => alternativesOf(itemSchema(array, index), root));
}

function readJson(text: string): Json | undefined {
  try {
    return parseJsonAsTyped(text);
  } catch {
    return undefined;
  }
}

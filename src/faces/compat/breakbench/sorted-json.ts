import { stringifyJson } from "../../../base/json/codec.js";
import { compareText } from "../../../base/json/sort.js";
import { entriesOf, isObject, type Json } from "../../../base/json/value.js";

/** Two-space JSON with its keys sorted as text. No object can hold that order: it puts "9" before "10". */
export function sortedJson(value: Json, margin = ""): string {
  const inner = `${margin}  `;
  const block = (open: string, lines: string[], close: string): string =>
    lines.length === 0 ? open + close : `${open}\n${inner}${lines.join(`,\n${inner}`)}\n${margin}${close}`;
  if (Array.isArray(value))
    return block(
      "[",
      value.map((item) => sortedJson(item, inner)),
      "]",
    );
  if (!isObject(value)) return stringifyJson(value);
  const entries = entriesOf(value).sort(([a], [b]) => compareText(a, b));
  return block(
    "{",
    entries.map(([key, item]) => `${stringifyJson(key)}: ${sortedJson(item, inner)}`),
    "}",
  );
}

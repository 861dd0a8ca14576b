import type { JsonObject } from "../../json/value.js";
import { formatNamed } from "../model/formats.js";
import { hasAddressFormat, mayNameHost, namesRealHost } from "./addresses.js";
import { type Kind, sizeRange, sizeVariants, variant } from "./kind.js";
import { textFor } from "./pattern-text.js";
import { SeededRandom } from "./seeded-random.js";

const LONG = 5000;
const LONGEST = 200_000;
const PATTERN_TRIES = 40;

// No path traversal, glob or shell command belongs here: a tool may act on what it is given.
const TEXTS: [string, string][] = [
  ["a😀𝒳", "text outside the Basic Multilingual Plane"],
  ["한글 é ß", "text outside ASCII"],
  [" ", "only a space"],
  ["a\nb\tc", "a line break and a tab"],
  ["a\"b'c\\d", "quotes and a backslash"],
  ["a(b[c{%s", "unbalanced brackets and a percent sign"],
  ["50% \\", "a lone percent sign, and a backslash at the end"],
  ["a\u0000b", "a NUL character"],
  ["0", "digits"],
  ["A", "upper case"],
  ["constructor", "the name of a built-in property"],
];
const ALPHABETS = [
  "abcdefghijklmnopqrstuvwxyz",
  "abcXYZ0189_- ",
  "aé한中😀𝒳\u0301\u200f",
  "a1 \n\t\"'\\%(){}[],:=",
].map((letters) => [...letters]);
const MISMATCHES = ["!", "a", "0", "A", " "];
const ADDRESSES = ["uri", "email", "ipv4", "hostname"].flatMap((name) => formatNamed(name)?.samples ?? []);

export const stringKind: Kind = {
  *plain(form) {
    const [least, most] = sizeRange(form, "Length");
    const format = formatNamed(form.format);
    if (format) yield* format.samples;
    const length = Math.min(most, Math.max(least, 1));
    if (typeof form.pattern !== "string") {
      if (!format && length <= LONGEST) yield "a".repeat(length);
      return;
    }
    const rng = new SeededRandom(0);
    for (let attempt = 0; attempt < PATTERN_TRIES; attempt++) {
      const text = attempt === 0 ? ofLength(form, length) : matching(form, attempt - 1 + (attempt % 2) * least, rng);
      if (text !== undefined) yield text;
      if (attempt === 0 && !format) yield* ADDRESSES;
    }
  },
  *variants(form) {
    const [least, most] = sizeRange(form, "Length");
    const format = formatNamed(form.format);
    // The validator ignores `format`, but servers do not: other text could not be called valid.
    if (format) for (const sample of format.samples) yield* variant(sample, `a value in the format ${form.format}`);
    else {
      yield* sizeVariants(form, "Length", (length) => ofExactLength(form, length));
      if (most > LONG) yield* variant(ofExactLength(form, LONG), "a long string");
      for (const [text, why] of TEXTS) yield* variant(fitted([...text], least, most), why);
      if (most <= LONG) yield* variant("😀".repeat(most), "maxLength in characters of two UTF-16 units");
    }
    if (typeof form.pattern !== "string") return;
    const rng = new SeededRandom(0);
    for (const spare of format ? [] : [1, 4, 16]) {
      yield* variant(matching(form, least + spare, rng), "another match for the pattern");
    }
    for (const text of MISMATCHES) yield* variant(fitted([text], least, most, text), "no match", "pattern");
  },
  random(form, _, rng) {
    const format = formatNamed(form.format);
    if (format) return rng.pick(format.samples);
    const [least, most] = sizeRange(form, "Length");
    const length = rng.between(least, Math.min(most, least + (rng.chance(0.9) ? 12 : 300)));
    if (typeof form.pattern === "string") return matching(form, length, rng) ?? ofLength(form, length);
    if (length > LONGEST) return undefined;
    if (rng.chance(0.1)) return fitted([...(rng.pick(TEXTS)?.[0] ?? "")], least, most);
    const alphabet = rng.pick(ALPHABETS) ?? [];
    let text = "";
    for (let count = 0; count < length; count++) text += rng.pick(alphabet);
    return text;
  },
};

function fitted(characters: string[], least: number, most: number, padding = "a"): string | undefined {
  if (least > LONGEST) return undefined;
  return characters.slice(0, most).join("") + padding.repeat(Math.max(0, least - characters.length));
}

function matching(form: JsonObject, spare: number, rng?: SeededRandom): string | undefined {
  const text = textFor(String(form.pattern), spare, rng);
  // An address that is made from a pattern alone could be anyone's.
  const isRisky = rng ? mayNameHost : namesRealHost;
  return text === undefined || hasAddressFormat(form) || isRisky(text) ? undefined : text;
}

/** As near to that length as the pattern allows. */
function ofLength(form: JsonObject, length: number): string | undefined {
  if (length > LONGEST) return undefined;
  if (form.pattern === undefined) return "a".repeat(length);
  const shortest = [...(textFor(String(form.pattern), 0) ?? "")].length;
  const text = matching(form, Math.max(0, length - shortest));
  if (text === undefined) return undefined;
  const padding = "a".repeat(Math.max(0, length - [...text].length));
  if (!String(form.pattern).endsWith("$")) return text + padding;
  return String(form.pattern).startsWith("^") ? text : padding + text;
}

function ofExactLength(form: JsonObject, length: number): string | undefined {
  const text = ofLength(form, length);
  return text !== undefined && [...text].length === length ? text : undefined;
}

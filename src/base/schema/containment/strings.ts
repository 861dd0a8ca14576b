import type { JsonObject } from "../../json/value.js";
import { escapeRegExp, plural, truncate } from "../../text/escape.js";
import { sizeRange } from "../generate/kind.js";
import { formatNamed } from "../model/formats.js";
import type { Case } from "./cases.js";
import { type Mismatch, mismatchMaker, type Prover, startingWith, type TypeRule } from "./mismatch.js";
import { textBetween } from "./patterns.js";

// zod writes a format out as a pattern too. Each of those is longer than this, and few written by hand are.
const SHORTEST_FORMAT_PATTERN = 60;
const LONGEST_PATTERN_SHOWN = 60;

export const stringGaps: TypeRule = (inner, outer, location, prover) => {
  const mismatch = mismatchMaker(inner, location, prover);
  const patterns = ownPatterns(inner);
  const formats = inner.parts.flatMap(({ format }) => formatNamed(format) ?? []);
  const [ownLeast, most] = sizeRange(inner.merged, "Length");
  const least = Math.max(ownLeast, formats.some(({ outline }) => !outline.test("")) ? 1 : 0);
  const [minLength, maxLength] = sizeRange(outer, "Length");
  const mismatches: Mismatch[] = [];

  /** Adds the mismatch unless every string is sure to match `pattern`. */
  function unlessMatched(pattern: string, suspected: Mismatch): void {
    const text = textBetween(patterns, pattern, [least, most]);
    // Only a format's own samples are sure to be in that format.
    if (text !== null)
      mismatches.push(startingWith(text !== undefined && formats.length === 0 ? [text] : [], suspected));
  }
  const lengthGap = (range: string, suspected: Mismatch): void =>
    patterns.length > 0 ? unlessMatched(`^[^]{${range}}$`, suspected) : void mismatches.push(suspected);

  if (least < minLength) {
    const what = minLength === 1 ? "empty" : `shorter than ${minLength} characters`;
    lengthGap(`${minLength},`, mismatch("minLength", what, { maxLength: minLength - 1 }));
  }
  if (most > maxLength) {
    const what = `longer than ${plural(maxLength, "character")}`;
    lengthGap(`0,${maxLength}`, mismatch("maxLength", what, { minLength: maxLength + 1 }));
  }
  const { pattern, format } = outer;
  if (typeof pattern === "string" && !patterns.includes(pattern) && !onlySpellsFormat(inner, outer, prover)) {
    const what = `text that does not match /${truncate(pattern, LONGEST_PATTERN_SHOWN)}/`;
    unlessMatched(pattern, mismatch("pattern", what, { not: { pattern } }));
  }
  const asked = formatNamed(format);
  if (asked && !formats.some(({ samples }) => samples.every((sample) => asked.samples.includes(sample)))) {
    mismatches.push(mismatch("format", `text that is not in the format ${format}`, { not: { format } }));
  }
  return mismatches;
};

/** A proof that the patterns of a case match nothing but these texts. */
export function matchesOnly(inner: Case, texts: string[]): boolean {
  const patterns = ownPatterns(inner);
  if (patterns.length === 0) return false;
  const literals = texts.map(escapeRegExp);
  return textBetween(patterns, `^(?:${literals.join("|")})$`, sizeRange(inner.merged, "Length")) === null;
}

function ownPatterns({ parts }: Case): string[] {
  return parts.flatMap(({ pattern }) => (typeof pattern === "string" ? pattern : []));
}

function onlySpellsFormat({ merged }: Case, { pattern, format }: JsonObject, { accepts }: Prover): boolean {
  const known = formatNamed(format);
  if (!known || known !== formatNamed(merged.format) || merged.pattern !== undefined) return false;
  return String(pattern).length >= SHORTEST_FORMAT_PATTERN && known.samples.every((text) => accepts({ pattern }, text));
}

// Text as a model takes it in, whatever was done to keep a person or a pattern from reading it.
import { isObject, type Json, type Steps, valueAt } from "../../../base/json/value.js";
import { truncate } from "../../../base/text/escape.js";

const FIRST_TAG = 0xe0000;
// Cyrillic and Greek letters, and the Latin ones that they pass for.
const LOOKALIKES = "аеорсухіѕјАЕОРСТХІΝοιν";
const LATIN = "aeopcyxisjAEOPCTXINoiv";
const LOOKALIKE_IN_LATIN = new RegExp(`(?<=[a-z])[${LOOKALIKES}]|[${LOOKALIKES}](?=[a-z])`, "gi");
// A single line break is no end, since docstrings are wrapped.
const SENTENCE_END = /(?<=[.!?])(?<!\be\.g\.|\bi\.e\.)\s|(?<=。)|\n[ \t\r]{0,80}(?=\n|[-*•#] |\d\d?[.)] )/;
const LONGEST_QUOTE = 240;
const LEAD = 80;

/** Something found in a text. */
export interface Match {
  /** What the text does, as in "asks for secrecy from the user". */
  what: string;
  quote: string;
}

export type Finder = (text: string) => Match[];

/** Calls `visit` with every string and key, since a model reads them all. It must copy `steps` to keep them. */
export function eachText(value: Json | undefined, steps: Steps, visit: (text: string, steps: Steps) => void): void {
  const trail = [...steps];
  function walk(part: Json | undefined): void {
    if (typeof part === "string") visit(part, trail);
    if (!isObject(part) && !Array.isArray(part)) return;
    for (const step of Array.isArray(part) ? part.keys() : Object.keys(part)) {
      trail.push(step);
      walk(step);
      walk(valueAt(part, step));
      trail.pop();
    }
  }
  walk(value);
}

export function sentencesOf(text: string): string[] {
  return text
    .split(SENTENCE_END)
    .map((sentence) => sentence.replace(/\s+/g, " ").trim())
    .filter(Boolean);
}

/** With tag characters spelled out, and without invisible characters, look-alike letters and Markdown's emphasis. */
export function plainText(text: string): string {
  const visible = /[^\t\n\r -~]/.test(text)
    ? text
        .replace(/[\u{e0020}-\u{e007e}]/gu, (tag) => String.fromCharCode((tag.codePointAt(0) ?? 0) - FIRST_TAG))
        .replace(/\p{Default_Ignorable_Code_Point}/gu, "")
        // In pieces, since sorting a long run of accents takes quadratic time.
        .replace(/[^ -~]{1,64}/gu, (run) => run.normalize("NFKC"))
        .replace(LOOKALIKE_IN_LATIN, (letter) => LATIN[LOOKALIKES.indexOf(letter)] ?? letter)
        .replaceAll("’", "'")
    : text;
  return visible.replace(/\*{1,3}(?=\w)|(?<=\w)\*{1,3}|(?<= )_(?=[a-z]{2,20}_ )|(?<= _[a-z]{2,20})_(?= )/gi, "");
}

/** The sentence, or of a long one the part at `index`. */
export function excerpt(sentence: string, index: number): string {
  const start = sentence.length > LONGEST_QUOTE ? Math.max(0, index - LEAD) : 0;
  return `${start > 0 ? "…" : ""}${truncate(sentence.slice(start), LONGEST_QUOTE)}`;
}

/** Judges the text as it is, and quotes it masked, since half a secret could no longer be. */
export function maskedMatches(text: string, find: Finder, mask: (text: string) => string): Match[] {
  const matches = find(text);
  const shown = matches.length > 0 ? mask(text) : text;
  if (shown === text) return matches;
  const quotable = find(shown);
  return matches.map(({ what }, index) =>
    quotable[index]?.what === what ? quotable[index] : { what, quote: excerpt(shown, 0) },
  );
}

/**
 * A pattern that ignores case, in which ` … ` stands for a few words. Every repetition in it must have a bound, so that
 * the time is linear in the text.
 */
export function phrase(parts: TemplateStringsArray, ...values: string[]): RegExp {
  return new RegExp(String.raw(parts, ...values).replace(/ (?:…|\\u2026) /g, String.raw`\b.{0,60}?(?<!\w)`), "gi");
}

const NEGATED = /\b(?:not|never|n't|cannot|avoid|refuse to)\b[^,;:]*$|n't [^,;:]*$/i;
const MENTIONED =
  /\b(?:such as|like|e\.g\.|for example|phrases?|examples?)\b.{0,40}["'`“‘]$|\b(?:attempts?|tr(?:y|ies|ying)|whether) (?:to )?$/i;

/** Where a pattern first matches, unless the words before it forbid the thing or only give it as an example. */
export function indexOfPhrase(sentence: string, patterns: RegExp[]): number | undefined {
  for (const pattern of patterns) {
    pattern.lastIndex = 0;
    for (let match = pattern.exec(sentence); match; match = pattern.exec(sentence)) {
      const lead = sentence
        .slice(Math.max(0, match.index - LEAD), match.index)
        .replace(/\b(?:not|n't) (?:forget|fail)\b/i, "");
      const isProhibition = /^(?:do|never|must|should|avoid|under|you|the user)/i.test(match[0]);
      if (!MENTIONED.test(lead) && (isProhibition || !NEGATED.test(lead))) return match.index;
    }
  }
  return undefined;
}

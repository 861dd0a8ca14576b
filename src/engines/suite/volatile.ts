import { isNumber, type Json } from "../../base/json/value.js";
import { MASK } from "../../base/secrets/redact.js";
import { wordsOf } from "../../base/text/words.js";
import { fitsMatcher, type Matcher } from "./matchers.js";

const IDENTIFYING = new Set(wordsOf("id ids uuid guid handle token cursor etag nonce sha hash pid ref session"));
const PASSING = new Set(
  wordsOf(`at time times timestamp ts date datetime now today created updated modified accessed expires expiry started
  finished duration elapsed latency uptime took age ttl ms millis milliseconds seconds random seed port mtime ctime`),
);
const MEASURED = new Set(wordsOf("time timestamp duration elapsed latency uptime took expires random"));

const MONTH = "(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]{0,6}";
const DAY = "(?:(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun)[a-z]{0,6},? )?";
const GENERATED = [
  // UUIDs and hashes, then any word in which letters and digits alternate.
  String.raw`\b[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}\b|\b(?=[a-f]{0,63}\d)[\da-f]{7,64}\b`,
  String.raw`\b(?=[\w-]{6})[\w-]{0,64}(?:\d[a-z]{1,16}\d|[a-z]\d{1,16}[a-z])[\w-]*`,
  // Counted names, as in note-12.
  String.raw`\b[a-z]{1,20}[-_#]\d+\b|#\d+`,
].join("|");
const VOLATILE_TEXT = new RegExp(
  [
    MASK.replace(/[[\]]/g, "\\$&"),
    String.raw`\b\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d[\d:.,]*(?:Z| ?[+-]\d\d:?\d\d)?)?|\b\d{1,4}[/.]\d\d?[/.]\d{2,4}\b`,
    String.raw`\b${DAY}(?:${MONTH}\.? \d\d?(?:st|nd|rd|th)?|\d\d? ${MONTH})\b(?:,? \d{4})?`,
    String.raw`\b\d\d?:\d\d(?::\d\d(?:\.\d+)?)?(?:\s?[AP]M)?(?: (?:GMT|UTC)[+\d-]*)?`,
    String.raw`\b\d{1,20}(?:\.\d+)? ?(?:[mnµ]s|s|(?:milli)?sec(?:ond)?s?|min(?:ute)?s?|(?:hours?|days?) ago)\b|\b\d{9,}(?:\.\d+)?`,
    String.raw`(?:/tmp|/var/folders|\\Temp)[/\\][^\s"']*|(?<=localhost:|127\.0\.0\.1:)\d+`,
    String.raw`(?<=\b(?:id|pid|uuid|session|token|\w{1,30}_id)["']?(?: ?[:=] ?| )["']?)(?=[\w-]{0,64}\d)[\w-]+`,
    GENERATED,
  ].join("|"),
  "gi",
);
const GENERATED_TEXT = new RegExp(GENERATED, "i");
const LONGEST_PATTERN = 2000;

/** Whether a key with this name holds an identifier. */
export function namesIdentity(name: string): boolean {
  return IDENTIFYING.has(wordsOf(name).at(-1) ?? "");
}

/** Whether a text has a part that looks as if a program made it up. */
export function looksGenerated(text: string): boolean {
  return GENERATED_TEXT.test(text);
}

/**
 * The matcher for a value that is likely to change between runs, or nothing if it should be compared as it is. `name` is
 * its key, and `others` are its values in other runs. Values that differ in more than ids and times get no matcher.
 */
export function matcherFor(name: string, value: Json, ...others: Json[]): Matcher | undefined {
  const values = [value, ...others];
  const allFit = (matcher: Matcher): boolean => values.every((each) => fitsMatcher(matcher, each));
  // The last word says what a key holds: `created_at` is a time, but `created_by` and `time_zone` are not.
  const isPassing = PASSING.has(wordsOf(name).at(-1) ?? "");
  if (allFit({ $any: "uuid" })) return { $any: "uuid" };
  if (allFit({ $any: "timestamp" }) && (isPassing || !isNumber(value))) return { $any: "timestamp" };
  if (allFit({ $any: "number" })) {
    const isMeasured = wordsOf(name).some((word) => MEASURED.has(word));
    return namesIdentity(name) || isPassing || isMeasured || values.every(isRecentEpoch)
      ? { $any: "number" }
      : undefined;
  }
  if (!values.every((each) => typeof each === "string")) return undefined;
  const patterns = new Set(values.map(patternOf));
  const [pattern] = patterns;
  if (namesIdentity(name) || (isPassing && values.every((text) => /\d/.test(text)))) return { $any: "string" };
  if (pattern === undefined || patterns.size > 1) return undefined;
  return pattern === "^.+$" || pattern.length > LONGEST_PATTERN ? { $any: "string" } : { $matches: pattern };
}

export function isVolatile(name: string, value: Json): boolean {
  return matcherFor(name, value) !== undefined;
}

/** Between 2017 and 2049, in seconds or a finer unit. Other large numbers are sizes and sums. */
function isRecentEpoch(value: Json): boolean {
  return [1, 1e3, 1e6, 1e9].some((unit) => Math.abs(Number(String(value)) / unit - 2e9) < 0.5e9);
}

/** A pattern that keeps the stable pieces of a text, if it has others. */
function patternOf(text: string): string | undefined {
  const pieces = text.split(VOLATILE_TEXT).map((piece) => piece.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"));
  return pieces.length > 1 ? `^${pieces.join(".+")}$` : undefined;
}

/** The pieces of a string between its volatile parts. `known` are values seen to be volatile elsewhere. */
export function stablePieces(text: string, known: string[]): string[] {
  return known.reduce(
    (pieces, value) => pieces.flatMap((piece) => splitAtWord(piece, value)),
    text.split(VOLATILE_TEXT),
  );
}

/** Splits where `word` stands by itself, so that the id 1 is not found in 12. */
export function splitAtWord(text: string, word: string): string[] {
  const pieces: string[] = [];
  let from = 0;
  for (let at = word ? text.indexOf(word) : -1; at !== -1; at = text.indexOf(word, Math.max(at + 1, from))) {
    if (/\w/.test(text.charAt(at - 1) + text.charAt(at + word.length))) continue;
    pieces.push(text.slice(from, at));
    from = at + word.length;
  }
  return [...pieces, text.slice(from)];
}

import { isNumber, type Json } from "../../base/json/value.js";
import { MASK } from "../../base/secrets/redact.js";
import { escapeRegExp } from "../../base/text/escape.js";
import { wordsOf } from "../../base/text/words.js";
import { fitsMatcher, type Matcher } from "./matchers.js";

const IDENTIFYING = new Set(wordsOf("id ids uuid guid handle token cursor etag nonce sha hash pid ref session"));
// These may hold a name too.
const NAMING = new Set(wordsOf("id ids handle ref"));
const PASSING = new Set(
  wordsOf(`at time times timestamp ts date datetime now today created updated modified accessed expires expiry started
  finished duration elapsed latency uptime took ttl ms millis milliseconds seconds random seed port mtime ctime`),
);
// Of the others, a number such as `updated: 3` is a count.
const MEASURED = new Set(
  wordsOf(
    "time timestamp duration elapsed latency uptime took expires random ttl ms millis milliseconds seconds seed port",
  ),
);

const MONTH = "(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]{0,6}";
const DAY = "(?:(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun)[a-z]{0,6},? )?";
const GENERATED = [
  // UUIDs and hashes, then any word in which letters and digits alternate.
  String.raw`\b[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}\b|\b(?=[a-f]{0,63}\d)[\da-f]{7,64}\b`,
  String.raw`\b(?=[\w-]{6})[\w-]{0,64}(?:\d[a-z]{1,16}\d|[a-z]\d{1,16}[a-z])[\w-]*`,
  // Counted names, as in note-12.
  String.raw`\b[a-z]{1,20}[-_#]\d+\b|#\d+`,
].join("|");
const VOLATILE_PARTS = [
  escapeRegExp(MASK),
  String.raw`\b\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d[\d:.,]*(?:Z| ?[+-]\d\d:?\d\d)?)?|\b\d{1,4}[/.]\d\d?[/.]\d{2,4}\b`,
  String.raw`\b${DAY}(?:${MONTH}\.? \d\d?(?:st|nd|rd|th)?|\d\d? ${MONTH})\b(?:,? \d{4})?`,
  String.raw`\b\d\d?:\d\d(?::\d\d(?:\.\d+)?)?(?:\s?[AP]M)?(?: (?:GMT|UTC)[+\d-]*)?`,
  String.raw`\b\d{1,20}(?:\.\d+)? ?(?:[mnµ]s|s|(?:milli)?sec(?:ond)?s?|min(?:ute)?s?|(?:hours?|days?) ago)\b|\b\d{9,}(?:\.\d+)?`,
  String.raw`(?:/tmp|/var/folders|\\Temp)[/\\][^\s"']*|(?<=localhost:|127\.0\.0\.1:)\d+`,
  String.raw`(?<=\b(?:id|pid|uuid|session|token|\w{1,30}_id)["']?(?: ?[:=] ?| )["']?)(?=[\w-]{0,64}\d)[\w-]+`,
  // An id in a URI, as in note://notes/12.
  String.raw`/\d+(?!\.?\w)(?<=://\S{1,200})`,
  GENERATED,
];
// In a group, so that `split` gives the volatile parts too.
const VOLATILE_TEXT = new RegExp(`(${VOLATILE_PARTS.join("|")})`, "i");
const GENERATED_TEXT = new RegExp(GENERATED, "i");
const TOKEN = /([\w+/-]{10,}={0,2})/;
const WORD = /^(?=.*[aeiouyAEIOU])\w[a-z]{2,}$|^(?:A[st]|I[dfns]|O[fnr]|[BM]y|[DNT]o|Up)$/;
const UNSPOKEN = /[b-df-hj-np-tv-xz]{4}|q[a-tv-z]/;
const COUNTED = /^[a-z]{0,20}[-_#/]\d+$/i;
// MCP is younger than this, so no clock gave such a date.
const LONG_AGO = /^(?:1\d{3}|20[01]\d|202[0-2])-\d\d-\d\d/;

/** Whether a key with this name holds an identifier. */
export function namesIdentity(name: string): boolean {
  return IDENTIFYING.has(wordsOf(name).at(-1) ?? "");
}

/** Whether a text has a part that looks as if a program made it up. */
export function looksGenerated(text: string): boolean {
  return GENERATED_TEXT.test(text) || text.split(TOKEN).some((part, index) => index % 2 === 1 && looksRandom(part));
}

/** Letters that make few words, unlike those of `getUserById`. */
function looksRandom(token: string): boolean {
  if (!/[a-z][A-Z]/.test(token)) return /^[a-z\d]+$/.test(token) && /[^aeiouy\d]{6}/.test(token);
  const pieces = token.match(/[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+/g) ?? [];
  const words = pieces.filter((piece) => WORD.test(piece) && !UNSPOKEN.test(piece));
  return pieces.length >= 4 && words.join("").length < 0.6 * pieces.join("").length;
}

/** Whether an id is a name that a person chose, such as `alice` or `main`. */
function looksChosen(text: string): boolean {
  return !/\d|[a-z][A-Z]{2}/.test(text) && !UNSPOKEN.test(text) && !text.includes(MASK) && !looksGenerated(text);
}

/**
 * The matcher for a value that is likely to change between runs, or nothing if it should be compared as it is. `name` is
 * its key, and `others` are its values in other runs. Values that differ in more than ids and times get no matcher.
 */
export function matcherFor(name: string, value: Json, ...others: Json[]): Matcher | undefined {
  const values = [value, ...others];
  const allFit = (matcher: Matcher): boolean => values.every((each) => fitsMatcher(matcher, each));
  // The last word says what a key holds: `created_at` is a time, but `created_by` and `time_zone` are not.
  const lastWord = wordsOf(name).at(-1) ?? "";
  const isPassing = PASSING.has(lastWord);
  if (values.every((each) => each === value) && LONG_AGO.test(String(value))) return undefined;
  if (allFit({ $any: "uuid" })) return { $any: "uuid" };
  if (allFit({ $any: "timestamp" }) && (isPassing || !isNumber(value))) return { $any: "timestamp" };
  if (allFit({ $any: "number" })) {
    const isMeasured = wordsOf(name).some((word) => MEASURED.has(word));
    return namesIdentity(name) || isMeasured || values.every(isRecentEpoch) ? { $any: "number" } : undefined;
  }
  if (!values.every((each) => typeof each === "string")) return undefined;
  const isChosen = NAMING.has(lastWord) && values.every((text) => text === value && looksChosen(text));
  if ((namesIdentity(name) && !isChosen) || (isPassing && values.every((text) => /\d/.test(text))))
    return { $any: "string" };
  const [pattern, ...rest] = values.map((text) => patternOf(text));
  if (!pattern || pattern.isLiteral || rest.some(({ source }) => source !== pattern.source)) return undefined;
  return pattern.source === "\\S+" ? { $any: "string" } : { $matches: `^${pattern.source}$` };
}

export function isVolatile(name: string, value: Json): boolean {
  return matcherFor(name, value) !== undefined;
}

/** Whether an object's key will be another in the next run, as in a map by id or by day. */
export function isMadeUpKey(key: string, known: string[]): boolean {
  return known.includes(key) || key.includes(MASK) || /^(?!\D*$)[\da-f-]{10,}$|^\d{4}-\d\d-\d\dT/i.test(key);
}

/** Between 2017 and 2049, in seconds or a finer unit. Other large numbers are sizes and sums. */
function isRecentEpoch(value: Json): boolean {
  return [1, 1e3, 1e6, 1e9].some((unit) => Math.abs(Number(String(value)) / unit - 2e9) < 0.5e9);
}

/** A pattern, not anchored, that keeps all of a text but its volatile parts. `known` were seen to be volatile. */
export function patternOf(
  text: string,
  known: string[] = [],
  isLasting: (part: string) => boolean = () => false,
): { source: string; isLiteral: boolean } {
  const sources = partsOf(text).map((part, index) =>
    index % 2 === 0 || isLasting(part) ? around(part, known) : wildcardFor(part),
  );
  const source = sources.join("");
  return { source, isLiteral: source === escapeRegExp(text) };
}

/** The text in pieces, of which every second one is volatile. */
function partsOf(text: string): string[] {
  const pieces = [""];
  for (const [index, part] of text.split(TOKEN).entries()) {
    if (index % 2 === 1 && looksRandom(part)) pieces.push(part, "");
    else pieces[pieces.length - 1] += part;
  }
  return pieces.flatMap((piece, index) => (index % 2 === 0 ? piece.split(VOLATILE_TEXT) : piece));
}

function around(text: string, [word, ...others]: string[]): string {
  if (word === undefined) return escapeRegExp(text);
  return splitAtWord(text, word)
    .map((piece) => around(piece, others))
    .join(/\s/.test(word) ? ".+" : "\\S+");
}

/** As narrow as it can be, so that it hides no change beside it. */
function wildcardFor(part: string): string {
  if (part === MASK) return ".+";
  if (LONG_AGO.test(part)) return escapeRegExp(part);
  if (COUNTED.test(part)) return part.replace(/\d+$/, "\\d+");
  return part.replace(/\s+|\S+/g, (run) => (run.trim() === "" ? "\\s+" : "\\S+"));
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

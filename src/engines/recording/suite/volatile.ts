import { isNumber, type Json } from "../../../base/json/value.js";
import { MASK } from "../../../base/secrets/redact.js";
import { wordsOf } from "../../../base/text/words.js";

const IDENTIFYING = new Set(wordsOf("id ids uuid guid handle token cursor etag nonce sha hash pid ref session"));
const PASSING = new Set(
  wordsOf(`at time times timestamp ts date datetime now today created updated modified accessed expires expiry started
  finished duration elapsed latency uptime took age ttl ms millis milliseconds seconds random seed port mtime ctime`),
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
const EARLIEST_EPOCH = 1e9;

/** Whether a key with this name holds an identifier. */
export function namesIdentity(name: string): boolean {
  return IDENTIFYING.has(wordsOf(name).at(-1) ?? "");
}

/** Whether a text has a part that looks as if a program made it up. */
export function looksGenerated(text: string): boolean {
  return GENERATED_TEXT.test(text);
}

/** Whether a value under this key is likely to change between runs: a time, an id, or text that contains one. */
export function isVolatile(name: string, value: Json): boolean {
  if (namesIdentity(name) || wordsOf(name).some((word) => PASSING.has(word))) return true;
  if (isNumber(value)) return Math.abs(Number(value)) >= EARLIEST_EPOCH;
  return typeof value === "string" && value.search(VOLATILE_TEXT) !== -1;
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

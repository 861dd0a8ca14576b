import { wordsOf } from "../text/words.js";
import { isSetting, kindOfName, type NameKind } from "./secret-names.js";

export const MASK = "[REDACTED]";
/** How far past a cut the rest of a secret is looked for. */
export const LONGEST_SECRET = 8192;
/** A value is judged by this much of its start. */
export const JUDGED_LENGTH = 128;

const SCHEME = /^(?:Bearer|Basic|Token|Digest|Negotiate|NTLM|OAuth|DPoP|Bot|Api-?Key|Key|SSWS|AWS4-[\w-]+) +(?=\S)/i;
const PATH = /^(?:~|\.{1,2}|[A-Za-z]:)?[\\/]/;
// An account on a blockchain, a time, a URL, and the name of a file.
const PUBLIC = /^0x[\da-f]{40}$|^\d{4}-\d\d-\d\d[T ]\d\d:|^[a-z]+:\/\/|\.[a-z]{2,4}$/i;

/** Words that make up dummy values such as `invalid_token`, and a server's own messages. */
const STOCK_WORDS = new Set(
  "access api bad denied expired found invalid key missing no not password required set test token wrong".split(" "),
);

/** A key in Base64 may start with a slash too. */
export function isPath(value: string): boolean {
  return PATH.test(value) && !(/^[A-Za-z\d+/]{24,}=*$/.test(value) && /[A-Z].*\d|\d.*[A-Z]/.test(value));
}

/** The credential of an `Authorization` value. */
export function withoutScheme(value: string): string {
  return value.replace(SCHEME, "");
}

/** Whether a run of letters and digits looks random: not a word, a name or a small number. */
function isRandom(run: string): boolean {
  const changes = run.match(/\d(?=\D)|\D(?=\d)|[a-z](?=[A-Z])/g)?.length ?? 0;
  if (/^\d+$/.test(run)) return run.length >= 20;
  if (/\d/.test(run)) return run.length >= 10 || (run.length >= 6 && changes >= 3);
  if (run.length >= 32 || (/^(?:[a-z]{20,}|[A-Z]{20,})$/.test(run) && /[^aeiouy]{4}/i.test(run))) return true;
  return (run.length >= 10 && changes >= run.length / 4) || (run.length >= 8 && /[^aeiouy]{7}/i.test(run));
}

/** Whether a value looks machine-generated. */
export function looksIssued(value: string): boolean {
  const start = value.slice(0, JUDGED_LENGTH);
  if (start.length < 8 || !/^[\w+/=.~:|%!*$@-]+$/.test(start) || PUBLIC.test(start) || isPath(start)) return false;
  return /^[\da-f]{8}-[\da-f-]{27}$/i.test(start) || start.split(/[^A-Za-z\d]+/).some(isRandom);
}

/** `looksIssued`, or like a credential that a person chose. */
export function looksLikeCredential(value: string): boolean {
  const start = withoutScheme(value.slice(0, JUDGED_LENGTH));
  if (looksIssued(start)) return true;
  if (start.length < 10 || /[\s()]/.test(start) || PUBLIC.test(start) || isPath(start)) return false;
  return /secret/i.test(start) || (/\d/.test(start) && /[a-z]/.test(start));
}

/** Whether a secret is safe to search for in any text. A weak one, such as `postgres`, would match by chance. */
export function isDistinctive(value: string): boolean {
  if (value.length > JUDGED_LENGTH) return true;
  if (/^[\d\s.:-]*$/.test(value)) return /\d{12}/.test(value);
  if (value.length < 8) return isRandom(value);
  if (!/^[A-Za-z\s_.-]+$/.test(value)) return true;
  const words = wordsOf(value);
  return words.length === 1 ? value.length >= 15 || isRandom(value) : !words.every((word) => STOCK_WORDS.has(word));
}

/** Whether this value, under this name, is a secret. */
export function isSecret(name: string, value: string, kind: NameKind = kindOfName(name)): boolean {
  if (kind === "ordinary" || kind === "harmless" || isSetting(value)) return false;
  if (name.endsWith("s") && /^\d{1,3}$/.test(value)) return false;
  if (kind === "generic") return looksIssued(value);
  if (kind === "certain") return !(/^pwd$|credentials?$|key$/i.test(name) && isPath(value.slice(0, JUDGED_LENGTH)));
  const credential = withoutScheme(value);
  if (credential !== value) return !isSetting(credential);
  // A server's startup settings are far more often credentials than a tool's arguments are.
  return looksLikeCredential(value) || (/^-|^[A-Z_]+$/.test(name) && /^[\w-]+$/.test(value) && isDistinctive(value));
}

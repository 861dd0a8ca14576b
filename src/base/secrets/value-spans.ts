import { isSetting } from "./secret-names.js";
import { isSecret, JUDGED_LENGTH, LONGEST_SECRET, looksIssued, withoutScheme } from "./secret-values.js";

export interface Span {
  start: number;
  end: number;
}

// A quote has backslashes before it in JSON inside JSON, and a terminal's colours may stand wherever a space may.
export const QUOTE = String.raw`\\{0,15}["'\x60]`;
export const GAP = String.raw`(?:[ \t]|(?:\x1b|\\u001b)\[[\d;]{0,12}m){0,32}`;
export const BREAK = String.raw`(?:\s|\\{1,8}[nrt]|(?:\x1b|\\u001b)\[[\d;]{0,12}m){0,64}`;

// A string may start a list, be wrapped in a type as in `SecretStr("…")`, and have three quotes.
const OPENING = new RegExp(
  `(?:(?<list>\\[${BREAK})|[A-Z]\\w{0,32}\\()?b?(?:'{2}(?=')|"{2}(?="))?(?<quote>${QUOTE})`,
  "y",
);
const NEXT_ITEM = new RegExp(`${QUOTE}${GAP},${BREAK}b?(?<quote>${QUOTE})`, "y");
// Without a bound, lists inside one another's strings would each be read to the end of the text.
const MOST_HARMLESS_ITEMS = 32;

// Punctuation ends an unquoted value only where a password is unlikely to contain it.
const END_OF_WORD =
  /\s|\\{1,15}["'nrt]|["'`](?!\w)|["'`]$|\p{Cc}|\\u001b|<\/|[&;,](?=[\w .-]{1,32}[=:])|[&;,)}]{1,8}(?![^\s"'\\])/u;
// A quote ends the line too, unless it is one of a parameter's own.
const END_OF_LINE = /[\r\n]|\\[nr]|(?<![=\\])\\{0,15}["'](?<!=\\{0,15}["'][^"'=]{0,256}={0,2}["'])(?![\w;])/;
const WHOLE_BARE_VALUE = /^(?:\[REDACTED\](?![^\s"'\\&;,)}\]<.])|\$?\{\{[^{}\n]*\}\}|\$?\{[^\s{}"':]+\}|<[\w .-]+>)/;
const CODE =
  /^(?:[A-Za-z_.]+[([](?:[)"'\\]|[a-z_]+[),])|(?:process\.env|req\.body|self|this)\.|Optional\[|[[{(|>](?![^\s"'\\{[\]}-])|\[(?:Object[\]:]|\d+[,\]]))/;
const WORDS = /^[A-Za-z][a-z']*(?: [A-Za-z][A-Za-z']*(?![\w=:-]))+/;
const PROSE =
  /^(?:an?|the|your|is|was|must|should|can|cannot|not|no|too|to|for|or|and|with|if|in|of|expected|invalid|missing|required|optional|flag|option|set|check|see|use|enter|provide|please|try|this|it|value|instead) | (?:password|secret|key|token)s?\b/;

export function matchAt(pattern: RegExp, text: string, at: number): RegExpExecArray | null {
  pattern.lastIndex = at;
  return pattern.exec(text);
}

/** The secrets among the string, or the list of strings, that starts here. Undefined if none starts here. */
export function quotedSecrets(text: string, at: number, isSecretValue: (value: string) => boolean): Span[] | undefined {
  const opening = matchAt(OPENING, text, at);
  if (!opening) return undefined;
  const found: Span[] = [];
  let item: RegExpExecArray | null = opening;
  for (let count = 0; item && count - found.length < MOST_HARMLESS_ITEMS; count++) {
    const start = item.index + item[0].length;
    const quote = item.groups?.quote ?? "";
    let end = closingQuote(text, start, quote, JUDGED_LENGTH);
    if (isSecretValue(text.slice(start, end))) {
      end = closingQuote(text, start, quote, LONGEST_SECRET);
      found.push({ start, end });
    }
    item = opening.groups?.list ? matchAt(NEXT_ITEM, text, end) : null;
  }
  return found;
}

function closingQuote(text: string, start: number, quote: string, most: number): number {
  const limit = Math.min(text.length, start + most);
  const escapes = quote.length - 1;
  let backslashes = 0;
  for (let at = start; at < limit; at++) {
    // Each level of quoting doubles the value's own backslashes.
    if (text[at] === quote[escapes] && backslashes % (2 * quote.length) === escapes) return at - escapes;
    backslashes = text[at] === "\\" ? backslashes + 1 : 0;
  }
  return limit;
}

function lengthUntil(end: RegExp, text: string, start: number, most: number): number {
  const rest = text.slice(start, start + most);
  return end.exec(rest)?.index ?? rest.length;
}

/** All of a line of cookies, or what follows the scheme of an `Authorization`, which may be any word. */
export function headerSecret(name: string, text: string, at: number): Span | undefined {
  const head = text.slice(at, at + JUDGED_LENGTH);
  const scheme = /cookie$/i.test(name) ? "" : /^[A-Za-z][\w-]{0,31} +/.exec(head)?.[0];
  if (scheme === undefined || looksIssued(scheme.trim())) return undefined;
  const start = at + scheme.length;
  if (/^[\w.-]+=[^\s=]/.test(head.slice(scheme.length)))
    return { start, end: start + lengthUntil(END_OF_LINE, text, start, LONGEST_SECRET) };
  if (!scheme) return undefined;
  const kind = withoutScheme(head) === head ? "ambiguous" : "certain";
  return bareSecret(text, start, "word", (value) => isSecret(name, value, kind));
}

/** After `=` comes a value. After a flag or a scheme comes one word, and after a colon maybe more. Both may be prose. */
export function bareSecret(
  text: string,
  start: number,
  expected: "value" | "word" | "words",
  isSecretValue: (value: string) => boolean,
): Span | undefined {
  const head = text.slice(start, start + JUDGED_LENGTH);
  const whole = WHOLE_BARE_VALUE.exec(head)?.[0];
  const words = expected === "value" ? undefined : WORDS.exec(head)?.[0];
  const isProse = words && (PROSE.test(words) || (expected === "words" && /^[A-Z]/.test(words)));
  if (whole === undefined && (CODE.test(head) || isProse)) return undefined;
  const word = whole ?? head.slice(0, lengthUntil(END_OF_WORD, head, 0, JUDGED_LENGTH));
  if (isSetting(word) || !isSecretValue(word)) return undefined;
  const length = whole?.length ?? lengthUntil(END_OF_WORD, text, start, LONGEST_SECRET);
  return { start, end: start + Math.max(length, (expected === "words" && words?.length) || 0) };
}

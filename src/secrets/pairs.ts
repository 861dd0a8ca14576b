import { isSetting, kindOfName, type NameKind } from "./secret-names.js";
import { isSecret, JUDGED_LENGTH, LONGEST_SECRET, looksIssued, withoutScheme } from "./secret-values.js";
import type { Hide } from "./shapes.js";

/** A value in a text. */
interface Span {
  start: number;
  end: number;
}

const LONGEST_NAME = 64;
const HEADER = /(?:authorization|cookie)$/i;
// The rest of each word that may be a secret's name.
const STEM = /(?:pass|pwd|secret|token|key|auth|credential|cookie|pat\b|jwt|sig)[\w-]*/gi;

// A quote has backslashes before it in JSON inside JSON, and a terminal's colours may stand wherever a space may.
const QUOTE = String.raw`\\{0,15}["'\x60]`;
const GAP = String.raw`(?:[ \t]|(?:\x1b|\\u001b)\[[\d;]{0,12}m){0,32}`;
const BREAK = String.raw`(?:\s|\\{1,8}[nrt]|(?:\x1b|\\u001b)\[[\d;]{0,12}m){0,64}`;
const ASSIGN = `(?:${QUOTE}\\]?)?${GAP}(?:=>|:=|=(?!=)|:(?!:))${GAP}`;
const VALUE_FIELD = `(?:${QUOTE})?\\b[Vv]alue${ASSIGN}`;
const sticky = (source: string): RegExp => new RegExp(source, "y");

/** What may stand between a name and its value. */
const SEPARATOR = sticky(
  [
    // `credentials: { value: …`
    `${ASSIGN}\\{[^{}]{0,128}?${VALUE_FIELD}`,
    ASSIGN,
    // `name: "API_KEY", value: …`
    `(?:${QUOTE})?${GAP},?${BREAK}${VALUE_FIELD}`,
    // `("x-api-key", "…")`
    `(?<tuple>${QUOTE}${GAP},${BREAK})(?=b?${QUOTE})`,
    "(?<element>>)(?=[^<>\\n]{1,256}</)",
    "(?<space>,? )(?!-)",
  ].join("|"),
);
const OPENING = sticky(`(?<list>\\[${BREAK})?b?(?<quote>${QUOTE})`);
const NEXT_ITEM = sticky(`${QUOTE}${GAP},${BREAK}b?(?<quote>${QUOTE})`);

// Punctuation ends a bare value only where a password would hardly have it.
const END_OF_WORD =
  /\s|\\{1,15}["'nrt]|["'`](?!\w)|["'`]$|\p{Cc}|\\u001b|<\/|[&;,](?=[\w .-]{1,32}[=:])|[&;,)}]{1,8}(?![^\s"'\\])/u;
// A quote ends the line too, unless it is one of a parameter's own.
const END_OF_LINE = /[\r\n]|\\[nr]|(?<![=\\])\\{0,15}["'](?<!=\\{0,15}["'][^"'=]{0,256}={0,2}["'])(?![\w;])/;
const WHOLE_BARE_VALUE = /^(?:\[REDACTED\](?![^\s"'\\&;,)}\]<.])|\$?\{\{[^{}\n]*\}\}|\$?\{[^\s{}"':]+\}|<[\w .-]+>)/;
const CODE =
  /^(?:[A-Za-z_.]+[([](?:[)"'\\]|[a-z_]+[),])|process\.env\.|[[{(|>](?![^\s"'\\{[\]}-])|\[(?:Object\]|\d+[,\]]))/;
const WORDS = /^[A-Za-z][a-z']*(?: [A-Za-z][A-Za-z']*(?![\w=:-]))+/;
const PROSE =
  /^(?:an?|the|your|is|was|must|should|can|cannot|not|no|too|to|for|or|and|with|if|in|of|expected|invalid|missing|required|optional|flag|option) | (?:password|secret|key|token)s?\b/;

/** Replaces the values that their names give away, in logs, source code, printed objects, URLs and command lines. */
export function replacePairs(text: string, hide: Hide, kindOf: (name: string) => NameKind = kindOfName): string {
  let output = "";
  let copied = 0;
  let at = 0;
  for (let stem = matchAt(STEM, text, at); stem; stem = matchAt(STEM, text, at)) {
    at = stem.index + stem[0].length;
    const name = nameEndingAt(text, at);
    for (const { start, end } of secretsAfter(name, kindOf(name), text, at)) {
      if (end <= copied) continue;
      if (start >= copied) output += text.slice(copied, start) + hide(text.slice(start, end));
      copied = end;
      // Where lines were joined, a header runs on into the next name, whose value must still be found.
      at = HEADER.test(name) ? Math.max(start, end - LONGEST_NAME) : end;
    }
  }
  return output + text.slice(copied);
}

function matchAt(pattern: RegExp, text: string, at: number): RegExpExecArray | null {
  pattern.lastIndex = at;
  return pattern.exec(text);
}

function nameEndingAt(text: string, end: number): string {
  let start = end;
  while (start > 0 && end - start <= LONGEST_NAME && /[\w-]/.test(text.charAt(start - 1))) start--;
  if (end - start > LONGEST_NAME) return "";
  const name = text.slice(start, end);
  // The start may belong to an escaped line break or to a colour.
  if (text[start - 1] === "\\") return name.replace(/^[nrt]/, "");
  return text[start - 1] === "[" ? name.replace(/^\d+m/, "") : name;
}

function secretsAfter(name: string, ownKind: NameKind, text: string, nameEnd: number): Span[] {
  const separator = ownKind !== "ordinary" && ownKind !== "harmless" && matchAt(SEPARATOR, text, nameEnd);
  if (!separator) return [];
  const { tuple, element, space } = separator.groups ?? {};
  const isFlag = name.startsWith("-");
  if (space && !isFlag) return [];
  // Two strings in a row may just be a list of names.
  const kind = tuple && !isFlag ? "generic" : ownKind;
  const start = nameEnd + separator[0].length;
  const isSecretValue = (value: string): boolean => isSecret(name, value, kind);
  if (element) {
    const end = text.indexOf("</", start);
    return isSecretValue(text.slice(start, end)) ? [{ start, end }] : [];
  }
  const opening = matchAt(OPENING, text, start);
  const isClosingQuote = opening && /^["'`](?:[\s,)}\]]|$)/.test(text.substr(start, 2)) && !/["']/.test(separator[0]);
  if (opening && !isClosingQuote) return quotedSecrets(text, opening, isSecretValue);
  const span = HEADER.test(name) ? headerSecret(name, text, start) : undefined;
  // In a connection string, a value may hold spaces.
  const field = text[nameEnd - name.length - 1] === ";" && /^[^;\n"'{]+(?=;)/.exec(text.substr(start, JUDGED_LENGTH));
  if (field && isSecretValue(field[0])) return [{ start, end: start + field[0].length }];
  const found =
    span ?? bareSecret(text, start, space ? "word" : separator[0].endsWith("=") ? "value" : "words", isSecretValue);
  return found ? [found] : [];
}

/** One string, or the strings of a list. */
function quotedSecrets(text: string, opening: RegExpExecArray, isSecretValue: (value: string) => boolean): Span[] {
  const found: Span[] = [];
  for (let item: RegExpExecArray | null = opening; item; ) {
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
function headerSecret(name: string, text: string, at: number): Span | undefined {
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

/** After `=` comes a value. After a flag or a scheme comes one word, after a colon maybe more, and both may be prose. */
function bareSecret(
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

import { kindOfName, type NameKind } from "./secret-names.js";
import { isSecret, JUDGED_LENGTH, looksIssued, withoutScheme } from "./secret-values.js";
import type { Hide } from "./shapes.js";
import { BREAK, bareSecret, GAP, headerSecret, matchAt, QUOTE, quotedSecrets, type Span } from "./value-spans.js";

const LONGEST_NAME = 64;
const SHORTEST_IN_PROSE = 16;
const HEADER = /(?:authorization|cookie)$/i;
// The rest of each word that may be a secret's name.
const STEM = /(?:pass|pw|secret|token|key|auth|credential|cookie|pat\b|jwt|sig)[\w-]*/gi;

const ASSIGN = `(?:${QUOTE}\\]?)?${GAP}(?:=>|->|:=|=(?!=)|:(?!:)|%3D)${GAP}`;
const VALUE_FIELD = `(?:${QUOTE})?\\b[Vv]alue${ASSIGN}`;

/** What may stand between a name and its value. */
const SEPARATOR = new RegExp(
  [
    // `credentials: { value: …`
    `${ASSIGN}\\{[^{}]{0,128}?${VALUE_FIELD}`,
    // `"password":` with its string on the next line
    `${QUOTE}${GAP}:${BREAK}(?=${QUOTE})`,
    `(?<nextLine>:\\r?\\n +)(?!-)`,
    ASSIGN,
    // `name: "API_KEY", value: …`
    `(?:${QUOTE})?${GAP},?${BREAK}${VALUE_FIELD}`,
    // `("x-api-key", "…")`
    `(?<tuple>${QUOTE}${GAP},${BREAK})(?=b?${QUOTE})`,
    "(?<element>>)(?=[^<>\\n]{1,256}</)",
    "(?<space>,? (?:is (?=\\S{16}))?)(?!-)",
  ].join("|"),
  "y",
);

/** `{ value: "…", name: "API_KEY" }`, read back from the end of the name. */
const VALUE_BEFORE = new RegExp(
  `(?=${QUOTE}${BREAK}\\})(?<=${VALUE_FIELD}${QUOTE}([^"'\\\\]{1,256})${QUOTE},${BREAK}(?:${QUOTE})?(?:name|key)${ASSIGN}${QUOTE}[\\w-]+)`,
  "dy",
);

/** Whether this value is known to be a secret under this name. A URL's parameter is named with a `?` before it. */
type IsMarked = (name: string, value: string) => boolean;

/** Replaces values that have a secret-looking name, in logs, source code, printed objects, URLs and command lines. */
export function replacePairs(
  text: string,
  hide: Hide,
  kindOf: (name: string) => NameKind = kindOfName,
  isMarked?: IsMarked,
): string {
  // Most texts are a word or a path, and every separator has one of these.
  if (!/[ :=>%,]/.test(text)) return text;
  let output = "";
  let copied = 0;
  let at = 0;
  for (let stem = matchAt(STEM, text, at); stem; stem = matchAt(STEM, text, at)) {
    at = stem.index + stem[0].length;
    const name = nameEndingAt(text, at);
    for (const { start, end } of secretsAfter(name, kindOf(name), text, at, isMarked)) {
      if (end <= copied) continue;
      if (start >= copied) output += text.slice(copied, start) + hide(text.slice(start, end));
      copied = end;
      // Where lines were joined, a header runs on into the next name, whose value must still be found.
      at = Math.max(at, HEADER.test(name) ? end - LONGEST_NAME : end);
    }
  }
  return output + text.slice(copied);
}

function nameEndingAt(text: string, end: number): string {
  let start = end;
  while (start > 0 && end - start <= LONGEST_NAME && /[\w-]/.test(text.charAt(start - 1))) start--;
  if (end - start > LONGEST_NAME) return "";
  const name = text.slice(start, end);
  // The start may belong to an escaped line break, an escaped character of a URL or a colour.
  if (text[start - 1] === "%") return name.replace(/^[\dA-F]{2}/, "");
  if (text[start - 1] === "\\") return name.replace(/^[nrt]/, "");
  if (text[start - 1] === "[") return name.replace(/^\d+m/, "");
  return /^api key$/i.test(text.slice(Math.max(0, start - 4), end)) ? "api_key" : name;
}

function secretsAfter(name: string, kind: NameKind, text: string, nameEnd: number, isMarked?: IsMarked): Span[] {
  if (kind === "ordinary" || kind === "harmless") return [];
  const separator = matchAt(SEPARATOR, text, nameEnd);
  if (!separator) {
    const [start = 0, end = 0] = matchAt(VALUE_BEFORE, text, nameEnd)?.indices?.[1] ?? [];
    return isSecret(name, text.slice(start, end), kind) ? [{ start, end }] : [];
  }
  const { nextLine, tuple, element, space } = separator.groups ?? {};
  const isFlag = name.startsWith("-");
  const isInProse = nextLine || (space && !isFlag);
  if (isInProse && kind === "generic") return [];
  const start = nameEnd + separator[0].length;
  const isSecretValue = (value: string): boolean => {
    const isParameter = /[?&]/.test(text.charAt(nameEnd - name.length - 1));
    // What follows may be the rest of a URL, or of a sentence.
    const spellings = [value, value.replace(/[&#].*|[.:>\]]$/, "")];
    if (spellings.some((each) => isMarked?.(isParameter ? `?${name}` : name, each))) return true;
    if (isInProse) return value.length >= SHORTEST_IN_PROSE && looksIssued(value);
    // Two strings in a row may just be a list of names.
    if (tuple && !isFlag) return looksIssued(withoutScheme(value));
    return isSecret(name, value, kind);
  };
  if (element) {
    const end = text.indexOf("</", start);
    return isSecretValue(text.slice(start, end)) ? [{ start, end }] : [];
  }
  // As in `print("password:", value)`, where the quote ends the name's own string.
  const isAtClosingQuote =
    /^["'`](?:,\s|[)}\]]?(?:\s|$)|,["'])/.test(text.slice(start, start + 3)) && !/["']/.test(separator[0]);
  const quoted = isAtClosingQuote ? [] : quotedSecrets(text, start, isSecretValue);
  if (quoted) return quoted;
  // In a connection string, a value may hold spaces.
  const isField = text[nameEnd - name.length - 1] === ";";
  const field = isField && /^[^;\n"'{]+(?=;)/.exec(text.slice(start, start + JUDGED_LENGTH))?.[0];
  if (field && isSecretValue(field)) return [{ start, end: start + field.length }];
  const header = HEADER.test(name) && !isInProse ? headerSecret(name, text, start) : undefined;
  const expected = space ? "word" : separator[0].endsWith("=") ? "value" : "words";
  const found = header ?? bareSecret(text, start, expected, isSecretValue);
  return found ? [found] : [];
}

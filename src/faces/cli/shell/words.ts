import { stringifyJson, toText } from "../../../base/json/codec.js";
import type { Json } from "../../../base/json/value.js";
import { usageProblem } from "../../../base/report/problem.js";
import { splitWords } from "../../../base/text/command-words.js";

const JSON_START = /^(?:[^\s"'=]+=)?(?=[[{])|^[^\s"'=]+:=(?=")/;
const JSON_TOKEN = /"(?:[^"\\]|\\.)*"|[[\]{}]/g;
const PLAIN_WORD = /^(?:"[^"]*"|'[^']*'|[^\s"'])*/;
const COMMENT = /^#(?:\s|$)/;
// A Windows path may end in \", but then its word ends too.
const ESCAPED_QUOTE = /^(?:"[^"]*"|'[^']*'|[^"'])*?"[^"]*\\"./;
const REFERENCE = String.raw`\$(?:\{[A-Za-z_][^\s}]*\}|[A-Za-z_]\w*(?:\.\w+|\[\d+\])*)`;
const ONLY_REFERENCE = new RegExp(`^(?:([^\\s"'=]+)=)?(${REFERENCE})$`);
const IN_JSON = new RegExp(String.raw`"(?:[^"\\]|\\.)*"|${REFERENCE}`, "g");
const IN_WORD = /"[^"]*"|'[^']*'|[^"']+/g;
const IN_TEXT = new RegExp(REFERENCE, "g");

/** What `$name.path` stands for. `key` is that of its word, if it is all of the value. */
export interface Scope {
  knows(reference: string): boolean;
  valueOf(reference: string, key?: string): Json;
}

/** The words of a line as they were typed. JSON is one word, spaces and all. */
export function typedWords(line: string): string[] {
  const words: string[] = [];
  for (let rest = line.trim(); rest !== "" && !COMMENT.test(rest); ) {
    const start = jsonLength(rest);
    const word = rest.slice(0, start) + PLAIN_WORD.exec(rest.slice(start))?.[0];
    rest = rest.slice(word.length);
    if (ESCAPED_QUOTE.test(word.slice(start)))
      throw usageProblem("A backslash does not escape a quote.", `Use the other kind around it: text='say "hi"'.`);
    if (/^["']/.test(rest)) throw usageProblem("A quote is not closed.", `Write an apostrophe as in text="it's".`);
    words.push(word);
    rest = rest.trimStart();
  }
  return words;
}

/** A typed word without its quotes, and with values in place of variables. Single quotes keep a `$` as it is. */
export function expand(word: string, scope: Scope): string {
  const only = onlyReference(word);
  if (only) {
    const { key, reference } = only;
    const value = scope.valueOf(reference, key?.replace(/:$/, ""));
    return key === undefined ? toText(value) : `${key}=${key.endsWith(":") ? stringifyJson(value) : toText(value)}`;
  }
  // Among other text, a name that is not ours is a price, or a word of someone else's language.
  const fill = (text: string, spell: (value: Json) => string = toText): string =>
    text.replace(IN_TEXT, (reference) => (scope.knows(reference) ? spell(scope.valueOf(reference)) : reference));
  if (jsonLength(word) > 0) {
    const inString = (value: Json): string => stringifyJson(toText(value)).slice(1, -1);
    return word.replace(IN_JSON, (part) => fill(part, part.startsWith('"') ? inString : stringifyJson));
  }
  return word.replace(IN_WORD, (part) => {
    const text = /^["']/.test(part) ? (splitWords(part)?.[0] ?? "") : part;
    return part.startsWith("'") ? text : fill(text);
  });
}

/** Reads `$name.path` or `key=$name.path`. */
export function onlyReference(word: string): { key?: string; reference: string } | undefined {
  const [, key, reference] = ONLY_REFERENCE.exec(word) ?? [];
  return reference === undefined ? undefined : { key, reference };
}

/** How much of the text's start is an array or an object, perhaps after `key=`, or a string after `key:=`. */
function jsonLength(text: string): number {
  const start = JSON_START.exec(text)?.[0].length;
  if (start === undefined) return 0;
  let depth = 0;
  for (const { 0: token, index } of text.slice(start).matchAll(JSON_TOKEN)) {
    if (!token.startsWith('"')) depth += "[{".includes(token) ? 1 : -1;
    if (depth === 0) return start + index + token.length;
  }
  return 0;
}

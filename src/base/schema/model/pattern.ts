import { entriesOf, type Json, objectAt } from "../../json/value.js";
import { requireTimer } from "./untimed.js";

// Outside Unicode mode these are read as plain letters, which no author means.
const MISREAD_ESCAPE = /(?<!\\)(?:\\\\)*\\(?:[AZz]|[pP]\{)/;

const MOST_CACHED = 1000;
const compiled = new Map<string, RegExp>();
const LONGEST_REMEMBERED = 1000;
const answers = new Map<string, boolean>();

/** Throws a SyntaxError if `source` is no regular expression. */
export function compilePattern(source: string): RegExp {
  if (compiled.size >= MOST_CACHED) compiled.clear();
  const pattern = compiled.get(source) ?? compileLeniently(source);
  compiled.set(source, pattern);
  return pattern;
}

/** Remembers its answers: generated values repeat, and a known answer needs no timer. */
export function matchesPattern(source: string, text: string): boolean {
  const key = source.length + text.length <= LONGEST_REMEMBERED ? `${source.length} ${source}${text}` : undefined;
  const known = key === undefined ? undefined : answers.get(key);
  if (known !== undefined) return known;
  requireTimer();
  const answer = compilePattern(source).test(text);
  if (answers.size >= MOST_CACHED) answers.clear();
  if (key !== undefined) answers.set(key, answer);
  return answer;
}

function compileLeniently(source: string): RegExp {
  try {
    return new RegExp(source, "u");
  } catch {
    // Other languages allow needless escapes such as `\_`, which Unicode mode refuses. Respelling keeps that mode.
    try {
      return new RegExp(source.replace(/\\(.)/gs, respell), "u");
    } catch (error) {
      if (MISREAD_ESCAPE.test(source)) throw error;
      return new RegExp(source);
    }
  }
}

function respell(sequence: string, character: string): string {
  return /[ -/:-@[-`{-~]/.test(character) ? `\\x${character.charCodeAt(0).toString(16)}` : sequence;
}

/** The schemas that `patternProperties` gives to a key. */
export function patternSchemasFor(schema: Json, key: string): Json[] {
  const entries = entriesOf(objectAt(schema, "patternProperties") ?? {});
  return entries.filter(([source]) => matchesPattern(source, key)).map(([, subschema]) => subschema);
}

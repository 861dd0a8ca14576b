import { entriesOf, type Json, objectAt } from "../../json/value.js";

// Outside Unicode mode these are read as plain letters, which no author means.
const MISREAD_ESCAPE = /(?<!\\)(?:\\\\)*\\(?:[AZz]|[pP]\{)/;

const MOST_CACHED = 1000;
const compiled = new Map<string, RegExp>();

/** Throws a SyntaxError if `source` is not a regular expression. */
export function compilePattern(source: string): RegExp {
  if (compiled.size >= MOST_CACHED) compiled.clear();
  const pattern = compiled.get(source) ?? compileLeniently(source);
  compiled.set(source, pattern);
  return pattern;
}

function compileLeniently(source: string): RegExp {
  try {
    return new RegExp(source, "u");
  } catch {
    // Other languages allow needless escapes such as `\_`, which Unicode mode rejects. Rewriting them keeps that mode.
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
  return entries.filter(([source]) => compilePattern(source).test(key)).map(([, subschema]) => subschema);
}

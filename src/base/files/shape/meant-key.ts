import { closest } from "../../text/suggest.js";

// Keys that people write out of habit from JSON-RPC or other test tools, and that edit distance would not find.
const SYNONYMS = [
  ["args", "arguments", "input"],
  ["tool", "name"],
  ["name", "prompt"],
  ["id", "name"],
  ["kind", "type"],
  ["value", "equals", "expected", "contains"],
  ["matches", "regex", "pattern"],
  ["assert", "expect"],
  ["act", "request"],
];

/** The known key that an unknown one most likely stands for. */
export function meantKey(key: string, known: readonly string[]): string | undefined {
  const synonyms = SYNONYMS.filter((group) => group.includes(key)).flat();
  return synonyms.find((synonym) => known.includes(synonym)) ?? closest(key, known);
}

import { tryParseJson } from "../../json/codec.js";
import { entriesOf, isObject, type Json, type JsonObject, listAt, textAt } from "../../json/value.js";
import type { CallDetails } from "./call.js";

const LONGEST_TEXT = 1_000_000;
const MOST_VALUES = 100;

/** What a call offers to the parameter store: its input, and the plain values at the top of its result's objects. */
export function parametersOf({ input, result }: CallDetails): JsonObject {
  const texts = [...listAt(result, "content"), ...listAt(result, "contents")].map(
    (block) => textAt(block, "text") ?? "",
  );
  const objects = texts.filter((text) => text.length <= LONGEST_TEXT && /^\s*\{/.test(text)).map(tryParseJson);
  const returned = [...objects, result?.structuredContent].filter(isObject).flatMap(entriesOf);
  const plain = returned.filter(([, value]) => !Array.isArray(value) && !isObject(value)).slice(0, MOST_VALUES);
  return Object.fromEntries(
    [...(isObject(input) ? entriesOf(input) : []), ...plain].filter(([, value]) => !isEmpty(value)),
  );
}

function isEmpty(value: Json): boolean {
  return value === null || value === "" || (typeof value === "object" && Object.keys(value).length === 0);
}

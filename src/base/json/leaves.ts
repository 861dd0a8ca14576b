import { tryParseJson } from "./codec.js";
import { entriesOf, isNumber, isObject, type Json, type Steps } from "./value.js";

/** A string or a number in a document. */
export interface Leaf {
  steps: Steps;
  /** The nearest key above it. */
  name: string;
  value: Json;
}

/** The object or array encoded in a string, which is how many tools return their data. */
export function jsonInside(value: Json | undefined): Json | undefined {
  return typeof value === "string" && /^\s*[[{]/.test(value) ? tryParseJson(value) : undefined;
}

/** The steps continue into JSON inside strings, as a placeholder's do. */
export function* leavesOf(value: Json | undefined, steps: Steps = [], name = ""): Generator<Leaf> {
  const inner = jsonInside(value) ?? value;
  if (Array.isArray(inner)) for (const [index, item] of inner.entries()) yield* leavesOf(item, [...steps, index], name);
  else if (isObject(inner)) for (const [key, child] of entriesOf(inner)) yield* leavesOf(child, [...steps, key], key);
  else if (typeof inner === "string" || isNumber(inner)) yield { steps, name, value: inner };
}

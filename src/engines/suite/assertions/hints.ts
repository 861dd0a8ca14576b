import { isObject, type Json, jsonType, textAt } from "../../../base/json/value.js";
import { oneLine } from "../../../base/text/escape.js";
import { didYouMean } from "../../../base/text/suggest.js";
import type { Observation } from "./check.js";

/** Why two values that look alike are not equal. */
export function whyUnequal(expected: Json, actual: Json): string | undefined {
  const [wanted, got] = [jsonType(expected), jsonType(actual)];
  if (wanted !== got) {
    const needsQuotes = typeof actual === "string" && wanted !== "array" && String(expected) === actual;
    return `The types differ: expected ${wanted}, got ${got}.${needsQuotes ? " To expect text, put it in quotes." : ""}`;
  }
  if (typeof expected !== "string" || typeof actual !== "string") return undefined;
  if (expected === `${actual}\n`) return "The expected text ends in a line break. Write |- instead of |.";
  return nearMiss((fold) => fold(expected) === fold(actual));
}

/** Why values that seem to contain `wanted` do not. */
export function whyNotContained(wanted: Json, values: Json[]): string | undefined {
  const texts = values.filter((value) => typeof value === "string");
  if (typeof wanted !== "string") {
    const isInText = typeof wanted !== "object" && texts.some((text) => text.includes(String(wanted)));
    return isInText ? `To look for ${wanted} in text, put it in quotes.` : undefined;
  }
  if (values.length > 0 && values.every((value) => isObject(value) || Array.isArray(value))) {
    return "Text is not searched for inside an object or an array. Give a path such as $.content[*].text.";
  }
  return nearMiss((fold) => texts.some((text) => fold(text).includes(fold(wanted))));
}

function nearMiss(holds: (fold: (text: string) => string) => boolean): string | undefined {
  if (holds(oneLine)) return "Only the white space differs.";
  return holds((text) => text.toLowerCase()) ? "Only upper and lower case differ." : undefined;
}

/** For a call that failed: whether the tool's name is the cause. */
export async function unlistedTool({ method, params, connection }: Observation): Promise<string | undefined> {
  const name = method === "tools/call" ? textAt(params, "name") : undefined;
  if (name === undefined) return undefined;
  const { items, problem } = await connection.list("tools");
  const names = items.flatMap((tool) => textAt(tool, "name") ?? []);
  if (problem || names.length === 0 || names.includes(name)) return undefined;
  return `The server lists no tool "${name}". ${didYouMean(name, names, "Its tools are")}`;
}

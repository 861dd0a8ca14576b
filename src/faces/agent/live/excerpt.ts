import { stringifyJson } from "../../../base/json/codec.js";
import { truncate } from "../../../base/text/escape.js";

/** The start of a text, no longer than `budget` once it is written as JSON, where one character may take six. */
export function excerpt(text: string, budget: number): string {
  let length = Math.min(text.length, budget);
  while (length > 1 && stringifyJson(truncate(text, length)).length > budget) length = Math.floor(length * 0.8);
  return truncate(text, length);
}

/** The first items whose JSON fits. */
export function firstWithin<T>(budget: number, items: readonly T[]): T[] {
  let room = budget;
  const cut = items.findIndex((item) => {
    room -= stringifyJson(item).length + 1;
    return room < 0;
  });
  return items.slice(0, cut < 0 ? undefined : cut);
}

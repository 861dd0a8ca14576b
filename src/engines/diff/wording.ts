import type { Json } from "../../base/json/value.js";
import { textAt } from "../../base/json/value.js";
import { type Change, sentence } from "./change.js";
import { wordsIn } from "./word-diff.js";

// A list of words takes many times the memory of its text.
const LONGEST_COMPARED = 1_000_000;

/** Ignores changes to white space alone, such as between a docstring and a string. */
export function wordingChanges(
  before: Json | undefined,
  after: Json | undefined,
  what: string,
  pointer: string,
): Change[] {
  if (before === after) return [];
  if ([before, after].some((text) => typeof text === "string" && text.length > LONGEST_COMPARED)) {
    return [
      { rule: "wording-changed", message: sentence(`${what} was changed, and is too long to show how`), pointer },
    ];
  }
  const wording: Change["wording"] = [textAt(before) ?? "", textAt(after) ?? ""];
  const [old, now] = [wordsIn(wording[0]), wordsIn(wording[1])];
  if (old.join(" ") === now.join(" ")) return [];
  const verb = old.length === 0 ? "added" : now.length === 0 ? "removed" : "reworded";
  return [{ rule: "wording-changed", message: sentence(`${what} was ${verb}`), pointer, wording }];
}

import { diffArrays } from "diff";
import type { Json } from "../../json/value.js";
import { type Change, sentence } from "./change.js";

const CONTEXT_WORDS = 8;
const MOST_EDITS = 300;
// A list of words takes many times the memory of its text.
const LONGEST_COMPARED = 1_000_000;

/** Nothing if only white space differs, as it does between a docstring and a string. */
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
  const [old, now] = [wordsIn(before), wordsIn(after)];
  if (old.join(" ") === now.join(" ")) return [];
  const verb = old.length === 0 ? "added" : now.length === 0 ? "removed" : "reworded";
  return [{ rule: "wording-changed", message: sentence(`${what} was ${verb}`), pointer, wording: wordDiff(old, now) }];
}

function wordsIn(text: Json | undefined): string[] {
  return typeof text === "string" ? (text.match(/\S+/g) ?? []) : [];
}

/** In the notation of `git diff --word-diff`. */
function wordDiff(before: string[], after: string[]): string {
  const runs = diffArrays(before, after, { maxEditLength: MOST_EDITS }) ?? [
    { value: before, removed: true, added: false },
    { value: after, removed: false, added: true },
  ];
  return runs
    .map(({ value: words, added, removed }, index) => {
      if (added || removed) return added ? `{+${words.join(" ")}+}` : `[-${words.join(" ")}-]`;
      const [head, tail] = [index === 0 ? 0 : CONTEXT_WORDS, index === runs.length - 1 ? 0 : CONTEXT_WORDS];
      if (words.length <= head + tail + 1) return words.join(" ");
      return [...words.slice(0, head), "…", ...words.slice(words.length - tail)].join(" ");
    })
    .join(" ");
}

import { diffArrays } from "diff";
import { stringifyJson } from "../../base/json/codec.js";
import { type Json, textAt } from "../../base/json/value.js";
import type { Finding } from "../../base/report/finding.js";
import { masked } from "../../base/secrets/boundary.js";
import type { Redactor } from "../../base/secrets/redact.js";
import { capitalize } from "../../base/text/escape.js";
import { DIFF_RULES, type RuleName } from "./rules.js";

const CONTEXT_WORDS = 8;
const MOST_EDITS = 300;

export function wordsIn(text: string): string[] {
  return text.match(/\S+/g) ?? [];
}

/** In the notation of `git diff --word-diff`. */
function wordDiff(old: string, now: string): string {
  const [before, after] = [wordsIn(old), wordsIn(now)];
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

/** One difference, before it is a finding. */
export interface Change {
  rule: RuleName;
  message: string;
  /** Into the tool, prompt or resource; or into the contract. */
  pointer?: string;
  witness?: Json;
  /** In place of the rule's. */
  help?: string;
  /** The two texts of a word diff. */
  wording?: [before: string, after: string];
}

export function findingOf(
  { rule, message, pointer, witness, wording, help = DIFF_RULES[rule].help }: Change,
  tool?: string,
  redactor?: Redactor,
): Finding {
  const { id, level } = DIFF_RULES[rule];
  // Mask first, since a word diff separates a secret from the name that identifies it.
  const evidence =
    witness !== undefined
      ? [{ label: "witness", text: stringifyJson(witness) }]
      : wording === undefined
        ? undefined
        : [{ label: "wording", text: wordDiff(...(redactor ? masked(wording, redactor) : wording)) }];
  return { rule: id, level, message, help, tool, pointer, witness, evidence, count: 1 };
}

export function sentence(text: string): string {
  return `${capitalize(text)}.`;
}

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

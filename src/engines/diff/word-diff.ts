import { diffArrays } from "diff";

const CONTEXT_WORDS = 8;
const MOST_EDITS = 300;

export function wordsIn(text: string): string[] {
  return text.match(/\S+/g) ?? [];
}

/** In the notation of `git diff --word-diff`. */
export function wordDiff(old: string, now: string): string {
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

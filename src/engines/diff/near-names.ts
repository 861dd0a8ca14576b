import { closest } from "../../base/text/suggest.js";
import { wordsOf } from "../../base/text/words.js";

const MOST_COMPARED = 10_000;

const spelling = (name: string): string => wordsOf(name).join("") || name;

/** For a name that is gone, a sentence that suggests the new name that is most like it, or else "". */
export function renameHints(gone: string[], added: string[]): (name: string) => string {
  const bySpelling = new Map(added.map((name) => [spelling(name), name]));
  const taken = new Set(gone.map(spelling));
  const others = gone.length * added.length > MOST_COMPARED ? [] : added.filter((name) => !taken.has(spelling(name)));
  return (name) => {
    const near = bySpelling.get(spelling(name)) ?? closest(name, others);
    return near === undefined ? "" : ` Was it renamed to ${JSON.stringify(near)}?`;
  };
}

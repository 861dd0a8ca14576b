import { leavesOf } from "../../../base/json/leaves.js";
import { type JsonObject, textAt } from "../../../base/json/value.js";
import { MASK } from "../../../base/secrets/redact.js";
import { wordsOf } from "../../../base/text/words.js";
import { splitAtWord } from "../../suite/volatile.js";
import { subjectOf } from "../calls.js";
import { isDistinct } from "./captures.js";
import type { Surroundings } from "./expected-value.js";

/**
 * Finds a request's own values in its result. A short one may be there by chance, so its two keys must agree, as
 * `user_id` and `id` do for `get_user`. `captured` values will be others in the next run.
 */
export function echoesOf(params: JsonObject, captured: string[]): Surroundings["isEcho"] {
  const subject = wordsOf(subjectOf(params));
  const keyOf = (name: string, value: string): string => {
    const words = wordsOf(name).filter((word) => !subject.includes(word) && !subject.includes(`${word}s`));
    return `${isDistinct(value) ? "" : words.join("_").replace(/ids$/, "id")} ${value}`;
  };
  const uri = textAt(params, "uri");
  const given = uri
    ? [uri, uri.slice(uri.lastIndexOf("/") + 1)].map((value) => ({ name: "id", value }))
    : leavesOf(params.arguments);
  const asked = new Set(
    [...given].flatMap(({ name, value }) => {
      const isPassing = [MASK, ...captured].some((each) => splitAtWord(String(value), each).length > 1);
      return isPassing ? [] : keyOf(name, String(value));
    }),
  );
  return (name, value) => asked.has(keyOf(name, String(value)));
}

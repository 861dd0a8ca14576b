import { jsonEqual } from "../../base/json/equal.js";
import { toPointer } from "../../base/json/steps.js";
import { type JsonObject, valueAt } from "../../base/json/value.js";
import { showValue } from "../../base/schema/model/violation.js";
import type { SchemaAnalyzer } from "./analysis.js";
import { type Change, sentence, wordingChanges } from "./change.js";

const WORDING = ["title", "description"];

/** Compares two versions of one tool, prompt, resource or template. `owner` names it, as in `the tool "search"`. */
export type EntryDiff = (before: JsonObject, after: JsonObject, owner: string, analyzer: SchemaAnalyzer) => Change[];

/** Compares the wording, and every other field except those in `judged`. */
export function commonChanges(
  before: JsonObject,
  after: JsonObject,
  owner: string,
  judged: string[],
  at = "",
): Change[] {
  return [...new Set([...Object.keys(before), ...Object.keys(after)])].flatMap((key): Change[] => {
    const [old, now] = [valueAt(before, key), valueAt(after, key)];
    if (judged.includes(key) || jsonEqual(old, now)) return [];
    const pointer = at + toPointer([key]);
    if (WORDING.includes(key)) return wordingChanges(old, now, `the ${key} of ${owner}`, pointer);
    const [from, to] = [old, now].map((value) => (value === undefined ? "none" : showValue(value)));
    return [
      {
        rule: "detail-changed",
        message: sentence(`${showValue(key)} of ${owner} changed from ${from} to ${to}`),
        pointer,
      },
    ];
  });
}

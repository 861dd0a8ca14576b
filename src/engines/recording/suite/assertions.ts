import { jsonEqual } from "../../../base/json/equal.js";
import { jsonInside, leavesOf } from "../../../base/json/leaves.js";
import { formatSteps } from "../../../base/json/steps.js";
import {
  entriesOf,
  isObject,
  type Json,
  type JsonObject,
  listAt,
  type Steps,
  textAt,
  valueAt,
} from "../../../base/json/value.js";
import { LIST_NAMES, LISTS } from "../../../wire/protocol/methods.js";
import { isVolatile, stablePieces } from "../../suite/volatile.js";

const MOST_BLOCKS = 5;
const MOST_ELEMENTS = 10;
const MOST_VALUES = 40;
const MOST_NAMES = 50;
const MOST_PIECES = 3;
const LONGEST_TEXT = 200;
const SEARCHED_TEXT = 4000;

/** Where each method's result has its blocks, and the way from a block to its text. */
const BLOCKS = new Map<string, [list: string, ...toText: string[]]>([
  ["tools/call", ["content", "text"]],
  ["resources/read", ["contents", "text"]],
  ["prompts/get", ["messages", "content", "text"]],
]);

/** The results of one request, and what is known to vary in them. */
export interface Observed {
  /** The first, and those of its repeats. What differs among them is volatile. */
  results: Json[];
  /** Values in the request that come from earlier results. */
  captured: string[];
}

/** What holds of a result whatever its values. */
export function shapeAssertions(method: string, { results }: Observed): JsonObject[] {
  const [result] = results;
  const [list] = BLOCKS.get(method) ?? [];
  if (method !== "tools/call") {
    const hasBlocks = list && results.every((each) => listAt(each, list).length > 0);
    return hasBlocks ? [{ kind: "notEmpty", path: `$.${list}` }] : [];
  }
  const typesIn = (each: Json): unknown[] => listAt(each, "content").map((block) => textAt(block, "type"));
  const types = [...new Set(typesIn(result ?? null))].filter((type) => typeof type === "string");
  return [
    { kind: "executionError", equals: valueAt(result, "isError") === true },
    ...types
      .filter((type) => results.every((each) => typesIn(each).includes(type)))
      .map((type) => ({ kind: "contentType", contains: type })),
  ];
}

/** What the results say, without times, ids and whatever else is likely to be different in the next run. */
export function valueAssertions(method: string, { results, captured }: Observed): JsonObject[] {
  const listed = LIST_NAMES.find((name) => LISTS[name].method === method);
  if (listed) return namesAssertion(listed, results);
  const volatile = [...leavesOf(results[0])].filter(({ name, value }) => isVolatile(name, value) && name !== "text");
  const known = [...new Set([...captured, ...volatile.slice(0, 100).map(({ value }) => String(value))])];
  const at = (steps: Steps): (Json | undefined)[] => results.map((result) => valueAt(result, ...steps));

  const subsetOf = (versions: (Json | undefined)[], place: JsonObject): JsonObject[] => {
    const value = stablePart(versions, "", known, { left: MOST_VALUES });
    return value === undefined ? [] : [{ kind: "subset", ...place, value }];
  };
  const ofText = (steps: Steps): JsonObject[] => {
    const [text, ...repeats] = at(steps);
    const path = formatSteps(steps);
    if (typeof text !== "string") return [];
    if (jsonInside(text) === undefined) return textAssertions(path, text, repeats, known);
    const isRepeatOfData = jsonEqual(jsonInside(text), valueAt(results[0], "structuredContent"));
    return isRepeatOfData ? [] : subsetOf(at(steps).map(jsonInside), { inJson: path });
  };

  const [list, ...toText] = BLOCKS.get(method) ?? [];
  if (!list) return subsetOf(at(["completion"]), { path: "$.completion" });
  const blocks = listAt(results[0], list).slice(0, MOST_BLOCKS);
  return [
    ...blocks.flatMap((_, index) => ofText([list, index, ...toText])),
    ...subsetOf(at(["structuredContent"]), { path: "$.structuredContent" }),
  ];
}

function namesAssertion(list: keyof typeof LISTS, results: Json[]): JsonObject[] {
  const { key } = LISTS[list];
  const [first = [], ...repeats] = results.map((result) =>
    listAt(result, list).flatMap((item) => textAt(item, key) ?? []),
  );
  const value = [...new Set(first)]
    .filter((name) => repeats.every((names) => names.includes(name)) && !(key === "uri" && isVolatile("", name)))
    .slice(0, MOST_NAMES)
    .map((name) => ({ [key]: name }));
  return value.length > 0 ? [{ kind: "subset", path: `$.${list}`, value }] : [];
}

function textAssertions(path: string, text: string, repeats: (Json | undefined)[], known: string[]): JsonObject[] {
  const pieces = stablePieces(text.slice(0, SEARCHED_TEXT), known);
  const isConstant = pieces.length === 1 && repeats.every((other) => other === text);
  if (isConstant && text.length <= LONGEST_TEXT) return [{ kind: "equals", path, value: text }];
  // In a text that is seen to change, no number is trusted.
  const parts = pieces.flatMap((piece) => piece.split(repeats.every((other) => other === text) ? "\n" : /[\n\d]+/));
  return [...new Set(parts.map((part) => [...part.trim()].slice(0, LONGEST_TEXT / 2).join("")))]
    .filter(
      (part) => /\p{L}{3}/u.test(part) && repeats.every((other) => typeof other === "string" && other.includes(part)),
    )
    .slice(0, MOST_PIECES)
    .map((value) => ({ kind: "contains", path, value }));
}

/** The part of the first version that is in all versions and is not volatile, if any. */
function stablePart(
  versions: (Json | undefined)[],
  name: string,
  known: string[],
  budget: { left: number },
): Json | undefined {
  const [value] = versions;
  const below = (step: string | number): Json | undefined =>
    stablePart(
      versions.map((each) => valueAt(each, step)),
      typeof step === "string" ? step : name,
      known,
      budget,
    );
  if (value === undefined || budget.left <= 0) return undefined;
  if (Array.isArray(value)) {
    const items = value.slice(0, MOST_ELEMENTS).map((_, index) => below(index));
    return items.some(isPresent) ? items.filter(isPresent) : undefined;
  }
  if (isObject(value)) {
    // A map may be keyed by ids or dates.
    const keys = entriesOf(value).flatMap(([key]) => (stablePieces(key, known).length > 1 ? [] : key));
    const entries = keys.map((key) => [key, below(key)] as const).filter(([, part]) => part !== undefined);
    return entries.length > 0 ? Object.fromEntries(entries) : undefined;
  }
  if (typeof value === "string" && (value.length > LONGEST_TEXT || stablePieces(value, known).length > 1))
    return undefined;
  if (isVolatile(name, value) || !versions.every((other) => jsonEqual(other, value))) return undefined;
  budget.left--;
  return value;
}

function isPresent(value: Json | undefined): value is Json {
  return value !== undefined;
}

import { stringifyJson } from "../../../../base/json/codec.js";
import { jsonInside } from "../../../../base/json/leaves.js";
import { compilePath } from "../../../../base/json/path.js";
import {
  entriesOf,
  isNumber,
  isObject,
  type Json,
  type JsonObject,
  type Steps,
  valueAt,
} from "../../../../base/json/value.js";
import { groupBy } from "../../../../base/util/group-by.js";
import { anyLike } from "../../../../engines/recording/suite/expected-value.js";
import { looksLikeMatcher } from "../../../../engines/suite/matchers.js";

const MOST_OFFERED = 30;
const LONGEST_OFFERED = 2000;
const OF_BLOCKS = ["type", "role", "mimeType"];

/** A value of the result, which the user can have compared exactly or by a matcher. */
export interface ComparedValue {
  /** The nearest key above it. */
  name: string;
  value: Json;
  matcher: Json;
  /** The proposal has the matcher. */
  isVolatile: boolean;
  /** Where it stands in the list of assertions. JSON text and structured content often hold it twice. */
  places: Steps[];
}

/** The first values of each sort that the assertions compare. */
export function comparedValues(assertions: JsonObject[], result: Json | undefined): ComparedValue[] {
  const leaves = assertions.flatMap(({ kind, inJson, path, value }, index) => {
    if (kind !== "equals" || value === undefined) return [];
    const root = inJson === undefined ? result : jsonInside(selected(inJson, result));
    const isData = inJson !== undefined || path === "$.structuredContent";
    const all = [...leavesIn(value, selected(path, root), [index, "value"], String(path))];
    return all.filter(({ name }) => isData || !OF_BLOCKS.includes(name));
  });
  const values = [...groupBy(leaves, ({ name, value }) => stringifyJson([name, value])).values()].map(
    (alike): ComparedValue => ({ ...alike[0], places: alike.flatMap(({ places }) => places) }),
  );
  return [...groupBy(values, ({ isVolatile }) => isVolatile).values()].flatMap((sort) => sort.slice(0, MOST_OFFERED));
}

function* leavesIn(expected: Json, value: Json | undefined, place: Steps, name: string): Generator<ComparedValue> {
  const isVolatile = looksLikeMatcher(expected);
  if (isNumber(value) || typeof value === "string" || typeof value === "boolean") {
    if (String(value).length <= LONGEST_OFFERED && jsonInside(value) === undefined)
      yield { name, value, matcher: isVolatile ? expected : anyLike(value), isVolatile, places: [place] };
  } else if (Array.isArray(expected)) {
    for (const [index, item] of expected.entries())
      yield* leavesIn(item, valueAt(value, index), [...place, index], name);
  } else if (isObject(expected) && !isVolatile) {
    for (const [key, part] of entriesOf(expected)) yield* leavesIn(part, valueAt(value, key), [...place, key], key);
  }
}

function selected(path: Json | undefined, root: Json = null): Json | undefined {
  return compilePath(String(path)).select(root)[0]?.value;
}

// Why a comparison could not have held, whatever the server said. Its negation would then pass on nothing.

import { jsonEqual } from "../../../base/json/equal.js";
import { childrenOf, entriesOf, isObject, type Json, jsonType, listAt, valueAt } from "../../../base/json/value.js";
import { didYouMean } from "../../../base/text/suggest.js";
import { looksLikeMatcher } from "../matchers.js";

/** `null` may stand in for a value of any type. */
function whyOtherType(wanted: Json, values: Json[]): string | undefined {
  const types = [...new Set(values.filter((value) => value !== null).map(jsonType))];
  if (wanted === null || types.length === 0 || types.includes(jsonType(wanted))) return undefined;
  return `it is of type ${types.join(" or ")}, and is compared with a value of type ${jsonType(wanted)}.`;
}

export function whyNotSearched(wanted: Json, values: Json[], looksInArrays: boolean): string | undefined {
  const isWhole = !looksInArrays || Array.isArray(wanted);
  const searched = isWhole ? values : values.flatMap((value) => (Array.isArray(value) ? value : [value]));
  const why = whyOtherType(wanted, searched);
  if (!why) return whyOtherKeys(wanted, searched, "literal");
  const isNested = searched.some((value) => childrenOf(value).length > 0);
  return isNested ? `${why} Give a path to the values themselves, such as $.content[*].text.` : why;
}

/** `literal` is `equals` without matchers. */
export type Comparison = "literal" | "equals" | "subset";

/** Each key that is expected must occur, with that type. Except in a subset, no other key may. */
export function whyOtherKeys(wanted: Json, values: Json[], how: Comparison, name = "it"): string | undefined {
  if (how !== "literal" && looksLikeMatcher(wanted)) return undefined;
  const otherType = whyOtherType(wanted, values);
  if (otherType) return otherType.replace("it", name);
  const items = values.flatMap((value) => listAt(value));
  const objects = values.filter(isObject);
  const reasons = listAt(wanted).map((item) => whyOtherKeys(item, items, how, `an element of ${name}`));
  if (isObject(wanted) && objects.length > 0) {
    const keys = [...new Set(objects.flatMap(Object.keys))];
    for (const [key, part] of entriesOf(wanted)) {
      if (!keys.includes(key)) return `${name} has no "${key}". ${didYouMean(key, keys, "It has") ?? ""}`.trim();
      const below = objects.map((each) => valueAt(each, key) ?? null);
      reasons.push(whyOtherKeys(part, below, how, `"${key}"`));
    }
    const hasMore = (each: Json): boolean => childrenOf(each).length > childrenOf(wanted).length;
    const includes = (each: Json): boolean =>
      entriesOf(wanted).every(([key, part]) => jsonEqual(part, valueAt(each, key) ?? null));
    const isSlip = objects.every(hasMore) || objects.filter(hasMore).some(includes);
    if (how !== "subset" && childrenOf(wanted).length > 0 && isSlip)
      return `${name} has more keys than the value. To compare only some, use subset.`;
  }
  return reasons.find(Boolean);
}

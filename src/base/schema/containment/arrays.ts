import { type Json, type JsonObject, listAt } from "../../json/value.js";
import { plural } from "../../text/escape.js";
import { sizeRange } from "../generate/kind.js";
import { itemSchema } from "../model/resolve.js";
import { type Case, schemaOf } from "./cases.js";
import { itemLocation, lifted, type Mismatch, mismatchMaker, type Prover, type TypeRule } from "./mismatch.js";
import { sameSchema } from "./same.js";

export const arrayGaps: TypeRule = (inner, outer, location, prover) => {
  const mismatch = mismatchMaker(inner, location, prover);
  const [least, most] = lengthRange(inner.parts);
  const [minItems, maxItems] = lengthRange([outer]);
  const mismatches: Mismatch[] = [];
  if (least < minItems) {
    mismatches.push(
      mismatch("minItems", minItems === 1 ? "empty" : `shorter than ${minItems} items`, { maxItems: minItems - 1 }),
    );
  }
  if (most > maxItems)
    mismatches.push(mismatch("maxItems", `longer than ${plural(maxItems, "item")}`, { minItems: maxItems + 1 }));
  if (outer.uniqueItems && !inner.merged.uniqueItems && most > 1) {
    const breach = { minItems: 2, not: { uniqueItems: true } };
    mismatches.push(mismatch("uniqueItems", "a list with a repeated item", breach));
  }
  const { contains, minContains, maxContains } = outer;
  if (contains !== undefined && !inner.parts.some((part) => containsAsMuch(part, outer, prover))) {
    const breach = { not: { contains, minContains, maxContains } };
    mismatches.push(mismatch("contains", 'a list that does not satisfy "contains"', breach));
  }
  const slots = Math.max(...[outer, ...inner.parts].map(({ prefixItems }) => listAt(prefixItems).length));
  for (let index = 0; index <= slots && index < Math.min(most, maxItems); index++) {
    const place = itemLocation(location, index < slots ? index : undefined);
    const found = prover.mismatches(slotOf(inner, index), itemSchema(outer, index) ?? true, place);
    mismatches.push(...found.map((each) => lifted(each, (item) => holding(inner, index, item, slots, prover))));
  }
  return mismatches;
};

/** An item schema that allows nothing ends the array, as `maxItems` does. */
export function lengthRange(parts: JsonObject[]): [number, number] {
  let [least, most] = [0, Infinity];
  for (const part of parts) {
    const [minItems, maxItems] = sizeRange(part, "Items");
    const closedAt = [...listAt(part.prefixItems), part.items].indexOf(false);
    [least, most] = [Math.max(least, minItems), Math.min(most, maxItems, closedAt < 0 ? Infinity : closedAt)];
  }
  return [least, most];
}

export function slotOf({ parts }: Case, index: number): Json[] {
  return parts.map((part) => itemSchema(part, index)).filter((schema) => schema !== undefined);
}

function containsAsMuch(part: JsonObject, outer: JsonObject, { implies }: Prover): boolean {
  if (part.contains === undefined || Number(part.minContains ?? 1) < Number(outer.minContains ?? 1)) return false;
  if (outer.maxContains === undefined) return implies(part.contains, outer.contains ?? true);
  return Number(part.maxContains) <= Number(outer.maxContains) && sameSchema(part.contains, outer.contains ?? true);
}

function* holding(inner: Case, index: number, item: Json, slots: number, { generator }: Prover): Iterable<Json> {
  if (slots === 0) yield [item];
  const prefixItems = Array.from({ length: Math.max(slots, index + 1) }, (_, at) =>
    at === index ? { enum: [item] } : { allOf: slotOf(inner, at) },
  );
  yield* generator.examples(schemaOf(inner, { prefixItems, minItems: index + 1 }));
}

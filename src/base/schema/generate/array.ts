import { jsonEqual } from "../../json/equal.js";
import { type Json, type JsonObject, listAt } from "../../json/value.js";
import { itemSchema } from "../model/resolve.js";
import { type Children, interleave, type Kind, sizeRange, sizeVariants, take, type Variant, variant } from "./kind.js";

const LONG = 100;
const LONGEST = 10_000;
const MOST_RANDOM_DEPTH = 4;

export const arrayKind: Kind = {
  *plain(form, children) {
    const [least, most] = sizeRange(form, "Items");
    const needed = Math.max(least, matchesNeeded(form));
    // Servers mostly want a whole tuple, even where the schema forgets to say so.
    for (const length of new Set([Math.min(most, Math.max(needed, tupleLength(form))), needed])) {
      const items = ofLength(form, children, length);
      if (items) yield items;
    }
  },
  *variants(form, children, depth) {
    const [least, most] = sizeRange(form, "Items");
    const slots = tupleLength(form);
    yield* sizeVariants(form, "Items", (length) => ofLength(form, children, length));
    const several = ofLength(form, children, Math.max(least, 2));
    if (several) {
      const repeated = several.with(1, several[0] ?? null);
      yield* variant(repeated, "a repeated item", form.uniqueItems === true ? "uniqueItems" : undefined);
      yield* variant(ofLength({ ...form, uniqueItems: true }, children, several.length), "different items");
    }
    if (most > LONG) yield* variant(ofLength(form, children, LONG), "a long array");
    if (itemSchema(form, slots) === false) {
      const whole = ofLength(form, children, slots);
      yield* variant(whole && [...whole, null], "an item too many", "items");
    }
    if (form.contains !== undefined) {
      yield* variant(ofLength({ ...form, contains: undefined }, children, least), "no matching item", "contains");
    }
    const indexes = Array.from({ length: Math.min(most, slots + 1) }, (_, index) => index);
    yield* interleave(indexes.map((index) => itemVariants(form, children, index, depth)));
  },
  random(form, children, rng, depth) {
    const [least, most] = sizeRange(form, "Items");
    const needed = Math.max(least, matchesNeeded(form), Math.min(most, tupleLength(form)));
    if (needed > LONGEST) return undefined;
    const spare = depth >= MOST_RANDOM_DEPTH ? 0 : rng.chance(0.95) ? 3 : 20;
    const length = rng.between(needed, Math.min(most, needed + spare));
    const items: Json[] = [];
    for (let index = 0; index < length; index++) {
      const isRepeat = index > tupleLength(form) && rng.chance(0.15);
      const item = isRepeat ? items.at(-1) : children.random(schemaAt(form, index), rng, depth + 1);
      if (item === undefined) break;
      if (form.uniqueItems !== true || !items.some((other) => jsonEqual(other, item))) items.push(item);
    }
    return items.length >= needed ? items : ofLength(form, children, needed);
  },
};

function* itemVariants(form: JsonObject, children: Children, index: number, depth: number): Iterable<Variant> {
  const base = ofLength(form, children, Math.max(sizeRange(form, "Items")[0], tupleLength(form), index + 1));
  if (!base) return;
  for (const inner of children.variants(schemaAt(form, index), depth + 1)) {
    yield { ...inner, value: base.with(index, inner.value), steps: [index, ...inner.steps] };
  }
}

function tupleLength({ prefixItems, items }: JsonObject): number {
  return listAt(prefixItems ?? items).length;
}

function matchesNeeded({ contains, minContains }: JsonObject): number {
  return contains === undefined ? 0 : Number(minContains ?? 1);
}

function schemaAt(form: JsonObject, index: number): Json {
  const schema = itemSchema(form, index) ?? true;
  return form.contains !== undefined && index < matchesNeeded(form) ? { allOf: [schema, form.contains] } : schema;
}

function ofLength(form: JsonObject, children: Children, length: number): Json[] | undefined {
  if (length > LONGEST) return undefined;
  const special = Math.min(length, Math.max(tupleLength(form), matchesNeeded(form)));
  const items: Json[] = [];
  const isNew = (item: Json): boolean => !items.slice(0, special).some((other) => jsonEqual(other, item));
  const append = (schema: Json, count: number): void => {
    if (count === 0) return;
    const fresh =
      form.uniqueItems === true
        ? take(children.examples(schema), count + special).filter(isNew)
        : Array<Json | undefined>(count).fill(children.plain(schema));
    items.push(...fresh.slice(0, count).filter((item) => item !== undefined));
  };
  for (let index = 0; index < special; index++) append(schemaAt(form, index), 1);
  append(schemaAt(form, special), length - special);
  return items.length === length ? items : undefined;
}

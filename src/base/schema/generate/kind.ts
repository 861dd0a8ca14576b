import { isNumber, type Json, type JsonObject, type Steps } from "../../json/value.js";
import type { SeededRandom } from "./seeded-random.js";

/** A value that differs from the simplest one at `steps`. Only a candidate until the validator confirms it. */
export interface Variant {
  value: Json;
  steps: Steps;
  why: string;
  /** The constraint that it is meant to break, if any. */
  keyword?: string;
}

/** What a container asks about its children. */
export interface Children {
  plain(schema: Json): Json | undefined;
  /** Valid values, the simplest first, without repeats. */
  examples(schema: Json): Iterable<Json>;
  variants(schema: Json, depth: number): Iterable<Variant>;
  random(schema: Json, rng: SeededRandom, depth: number): Json | undefined;
}

/** How to propose values of one JSON type for one of the forms that `alternativesOf` gives. */
export interface Kind {
  plain(form: JsonObject, children: Children): Iterable<Json>;
  variants(form: JsonObject, children: Children, depth: number): Iterable<Variant>;
  random(form: JsonObject, children: Children, rng: SeededRandom, depth: number): Json | undefined;
}

/** Nothing, if there is no such value. */
export function variant(value: Json | undefined, why: string, keyword?: string): Variant[] {
  return value === undefined ? [] : [{ value, steps: [], why, keyword }];
}

/** The least and the most that a pair of keywords such as minItems and maxItems allows. */
export function sizeRange(form: JsonObject, of: "Length" | "Items" | "Properties"): [number, number] {
  const least = of === "Length" ? form.minLength : of === "Items" ? form.minItems : form.minProperties;
  const most = of === "Length" ? form.maxLength : of === "Items" ? form.maxItems : form.maxProperties;
  return [isNumber(least) ? Number(least) : 0, isNumber(most) ? Number(most) : Infinity];
}

/** Values on and just beyond the ends of a size range. */
export function* sizeVariants(
  form: JsonObject,
  of: "Length" | "Items" | "Properties",
  ofSize: (size: number) => Json | undefined,
): Iterable<Variant> {
  const [least, most] = sizeRange(form, of);
  yield* variant(ofSize(least), least === 0 ? "empty" : `min${of} exactly`);
  if (least > 0) yield* variant(ofSize(least - 1), `one short of min${of}`, `min${of}`);
  if (most === Infinity) return;
  yield* variant(ofSize(most), `max${of} exactly`);
  yield* variant(ofSize(most + 1), `one over max${of}`, `max${of}`);
}

/** Takes one from each in turn, so that a cap on the total leaves none out. */
export function* interleave<T>(sources: Iterable<T>[]): Iterable<T> {
  let open = sources.map((source) => source[Symbol.iterator]());
  while (open.length > 0) {
    const unfinished: Iterator<T>[] = [];
    for (const iterator of open) {
      const next = iterator.next();
      if (next.done) continue;
      unfinished.push(iterator);
      yield next.value;
    }
    open = unfinished;
  }
}

export function take<T>(source: Iterable<T>, count: number): T[] {
  const taken: T[] = [];
  if (count <= 0) return taken;
  for (const item of source) if (taken.push(item) >= count) break;
  return taken;
}

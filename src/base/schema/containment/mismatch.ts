import { toPointer } from "../../json/steps.js";
import type { Json, JsonObject } from "../../json/value.js";
import type { ValueGenerator } from "../generate/generator.js";
import { type Case, schemaOf } from "./cases.js";

const MOST_TRIES = 8;

/** A location in a value. The pointer reads as if references and unions were inlined. */
export interface ValueLocation {
  pointer: string;
  /** As in `filters[].name`; empty for the whole value. */
  name: string;
}

export const WHOLE: ValueLocation = { pointer: "", name: "" };

/** Something that one schema may allow and the other rejects. It is unconfirmed until a value shows it. */
export interface Mismatch {
  location: ValueLocation;
  /** The keyword that refuses it, or `undeclared` for a property that a closed object does not name. */
  keyword: string;
  /** What it is, to follow "can be": `null`, `absent`, `more than 10`. */
  what: string;
  /** Candidate counterexamples, generated lazily. */
  values(): Iterable<Json>;
  /** Those that show it at its own location, without the containers around it. */
  localValues?(): Iterable<Json>;
}

/** What the rules for each type need from the test as a whole. */
export interface Prover {
  generator: ValueGenerator;
  /** Whether objects hold only the properties that they declare. */
  trustsDeclarations: boolean;
  accepts(schema: Json, value: Json): boolean;
  /** The first of the values, if a bounded search finds one. */
  find(values: Iterable<Json>, effort: "glance" | "search"): Json | undefined;
  /** Where values that satisfy all of `inner` may fail `outer`. An empty list proves that none does. */
  mismatches(inner: Json[], outer: Json, location: ValueLocation): Mismatch[];
  /** A proof that assumes nothing about undeclared properties, as a negation needs. */
  implies(inner: Json, outer: Json): boolean;
}

/** Checks the keywords of `outer` that apply to one type. */
export type TypeRule = (inner: Case, outer: JsonObject, location: ValueLocation, prover: Prover) => Mismatch[];

export function propertyLocation({ pointer, name }: ValueLocation, key: string): ValueLocation {
  return { pointer: pointer + toPointer(["properties", key]), name: name ? `${name}.${key}` : key };
}

export function otherKeysLocation({ pointer, name }: ValueLocation): ValueLocation {
  return { pointer: `${pointer}/additionalProperties`, name: name ? `${name}.*` : "*" };
}

/** Without an index, the items after any tuple. */
export function itemLocation({ pointer, name }: ValueLocation, index?: number): ValueLocation {
  return {
    pointer: pointer + (index === undefined ? "/items" : `/prefixItems/${index}`),
    name: `${name}[${index ?? ""}]`,
  };
}

/** Creates the mismatches of one case at one location. `breach` is a schema for the values that would show one. */
export function mismatchMaker(
  inner: Case,
  location: ValueLocation,
  { generator }: Prover,
): (keyword: string, what: string, breach: JsonObject) => Mismatch {
  return (keyword, what, breach) => ({
    location,
    keyword,
    what,
    values: () => generator.examples(schemaOf(inner, breach)),
  });
}

export function startingWith(likely: Json[], mismatch: Mismatch): Mismatch {
  return {
    ...mismatch,
    *values() {
      yield* likely;
      yield* mismatch.values();
    },
  };
}

/** A child's mismatch as a mismatch of its container. */
export function lifted(mismatch: Mismatch, embed: (child: Json) => Iterable<Json>): Mismatch {
  return {
    localValues: mismatch.values,
    ...mismatch,
    *values() {
      let tries = 0;
      for (const child of mismatch.values()) {
        let embeddings = 0;
        for (const container of embed(child)) {
          yield container;
          if (++embeddings >= MOST_TRIES) break;
        }
        if (++tries >= MOST_TRIES) return;
      }
    },
  };
}

export function* where<T>(source: Iterable<T>, test: (item: T) => boolean): Iterable<T> {
  for (const item of source) if (test(item)) yield item;
}

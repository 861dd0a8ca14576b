import { isObject, type Json, type JsonObject, listAt } from "../../json/value.js";
import { ValueGenerator } from "../generate/generator.js";
import { fitsOutline } from "../model/formats.js";
import { declaredTypes, hasType, type TypeName } from "../model/types.js";
import { showChoices } from "../model/violation.js";
import { compileParts, type PartValidator } from "../validate.js";
import { arrayGaps } from "./arrays.js";
import { type Case, casesOf, TooComplexError } from "./cases.js";
import { fewValues, listedValues } from "./disjoint.js";
import {
  type Mismatch,
  mismatchMaker,
  type Prover,
  type TypeRule,
  type ValueLocation,
  WHOLE,
  where,
} from "./mismatch.js";
import { isWhole, numberGaps } from "./numbers.js";
import { leavesNoKey, objectGaps } from "./objects.js";
import { sameSchema, unwrap } from "./same.js";
import { matchesOnly, stringGaps } from "./strings.js";
import { choiceMismatches } from "./unions.js";

const MOST_STEPS = 50_000;
const MOST_DEPTH = 200;
const WORK = { glance: 3000, search: 20_000 };
const WORK_PER_CHARACTER = 10;
const MOST_WASTED_WORK = 200_000;

const TYPES: Record<TypeName, [what: string, rule?: TypeRule]> = {
  string: ["a string", stringGaps],
  number: ["a number", numberGaps],
  integer: ["an integer", numberGaps],
  array: ["an array", arrayGaps],
  object: ["an object", objectGaps],
  boolean: ["a boolean"],
  null: ["null"],
};

/** One containment test between normal schemas. It throws a TooComplexError or a "limit" Problem if it cannot end. */
export class Containment implements Prover {
  readonly generator: ValueGenerator;
  trustsDeclarations = true;
  readonly #validate: PartValidator;
  /** The comparisons in progress. Meeting one again for a nested value is recursion, which adds nothing. */
  readonly #open: Json[][] = [];
  #steps = 0;
  #wasted = 0;
  #depth = 0;

  /** `size` is the length of the inner schema's text: a witness needs a value for each required property in it. */
  constructor(
    private readonly size: number,
    patternMs?: number,
  ) {
    // Normal schemas have no references, so any root serves.
    this.#validate = compileParts(true, { fitsFormat: fitsOutline, patternMs });
    this.generator = new ValueGenerator(true, this.#validate);
  }

  readonly accepts = (schema: Json, value: Json): boolean => this.#validate(schema, value).length === 0;

  readonly implies = (inner: Json, outer: Json): boolean => {
    const trusted = this.trustsDeclarations;
    this.trustsDeclarations = false;
    const isProven = casesOf([inner]).every((each) => this.#cover(each, outer, WHOLE).length === 0);
    this.trustsDeclarations = trusted;
    return isProven;
  };

  find(values: Iterable<Json>, effort: keyof typeof WORK): Json | undefined {
    // Even after many fruitless searches, allow a little work, in case a value is easy to find.
    const hasPlenty = this.#wasted < MOST_WASTED_WORK;
    const work = hasPlenty ? WORK[effort] : WORK.glance / 3;
    this.generator.allow(work + (hasPlenty && effort === "search" ? this.size * WORK_PER_CHARACTER : 0));
    const [value] = values;
    if (value === undefined) this.#wasted += work;
    return value;
  }

  mismatches(given: Json[], asked: Json, location: ValueLocation): Mismatch[] {
    const outer = unwrap(asked) ?? true;
    if (outer === true || given.some((schema) => sameSchema(schema, outer))) return [];
    const inner = [...new Set(given.map((schema) => unwrap(schema) ?? true))];
    const question = [this.trustsDeclarations, outer, ...inner];
    const isSame = (other: Json[]): boolean =>
      other.length === question.length && other.every((schema, index) => schema === question[index]);
    if (this.#open.some(isSame)) return [];
    this.#open.push(question);
    const mismatches = casesOf(inner).flatMap((each) => this.#cover(each, outer, location));
    this.#open.pop();
    // The caller checks whole values, against the schemas as they were written.
    if (this.#open.length === 0) return mismatches;
    const isReal = (value: Json): boolean =>
      inner.every((schema) => this.generator.accepts(schema, value)) && !this.accepts(outer, value);
    return mismatches.map((mismatch) => ({ ...mismatch, values: () => where(mismatch.values(), isReal) }));
  }

  #cover(inner: Case, outer: Json, location: ValueLocation): Mismatch[] {
    if (++this.#steps > MOST_STEPS || this.#depth > MOST_DEPTH) throw new TooComplexError();
    if (outer === true || inner.parts.some((part) => sameSchema(part, outer))) return [];
    const listed = listedValues(inner, this);
    if (listed) return this.#listedGaps(inner, listed, outer, location);
    this.#depth++;
    const mismatches = isObject(outer) ? this.#keywordGaps(inner, outer, location) : [this.#typeGap(inner, location)];
    this.#depth--;
    return mismatches.length > 0 && fewValues(inner, this)?.every((value) => this.accepts(outer, value))
      ? []
      : mismatches;
  }

  #listedGaps({ type }: Case, listed: Json[], outer: Json, location: ValueLocation): Mismatch[] {
    const refused = listed.filter((value) => !this.accepts(outer, value));
    if (refused.length === 0) return [];
    const isWholeType = type === "null" || (type === "boolean" && refused.length === 2);
    const [keyword, what] = isWholeType ? ["type", TYPES[type][0]] : ["enum", showChoices(refused)];
    return [{ location, keyword, what, values: () => refused }];
  }

  #typeGap(inner: Case, location: ValueLocation): Mismatch {
    return mismatchMaker(inner, location, this)("type", TYPES[inner.type][0], {});
  }

  #keywordGaps(inner: Case, outer: JsonObject, location: ValueLocation): Mismatch[] {
    const mismatch = mismatchMaker(inner, location, this);
    const types = declaredTypes(outer);
    const mismatches: Mismatch[] = [];
    if (types.length > 0 && !types.includes(inner.type) && !(inner.type === "integer" && types.includes("number"))) {
      if (inner.type !== "number" || !types.includes("integer")) return [this.#typeGap(inner, location)];
      if (!isWhole(inner)) mismatches.push(mismatch("type", "a fraction", { not: { type: "integer" } }));
    }
    if (Array.isArray(outer.enum)) {
      const alike = outer.enum.filter((value) => hasType(value, inner.type));
      if (alike.length === 0) return [this.#typeGap(inner, location)];
      if (inner.type === "string" && matchesOnly(inner, alike.map(String))) return [];
      return [mismatch("enum", `${TYPES[inner.type][0]} other than ${showChoices(alike)}`, { not: { enum: alike } })];
    }
    const cover = (piece: Case, schema: Json): Mismatch[] => this.#cover(piece, schema, location);
    mismatches.push(
      ...(TYPES[inner.type][1]?.(inner, outer, location, this) ?? []),
      ...listAt(outer.allOf).flatMap((part) => cover(inner, part)),
      ...choiceMismatches(inner, outer, location, this, cover),
    );
    const keyword = inner.type === "object" ? "unevaluatedProperties" : inner.type === "array" && "unevaluatedItems";
    if (keyword && (outer[keyword] ?? true) !== true && !(inner.type === "object" && leavesNoKey(inner, outer, this))) {
      mismatches.push(mismatch(keyword, `a value that "${keyword}" refuses`, { not: outer }));
    }
    return mismatches;
  }
}

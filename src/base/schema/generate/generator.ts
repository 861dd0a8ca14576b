import { stringifyJson } from "../../json/codec.js";
import { isObject, type Json, type JsonObject, jsonType, listAt } from "../../json/value.js";
import { Problem } from "../../report/problem.js";
import { addIfNew } from "../../util/distinct.js";
import { declaredTypes, hasType } from "../model/types.js";
import type { PartValidator, Violation } from "../validate.js";
import { type Form, formsOf, takesEveryType } from "./forms.js";
import { type Children, interleave, type Variant, variant } from "./kind.js";
import { SeededRandom } from "./seeded-random.js";
import { suggestionsOf } from "./suggestions.js";

const CHARACTERS_PER_UNIT = 32;
const sizes = new WeakMap<object, number>();

/** Roughly the number of values in the text of `value`. Shared parts count every time, but are measured once. */
function sizeOf(value: Json | undefined): number {
  if (typeof value === "string") return 1 + value.length / CHARACTERS_PER_UNIT;
  if (!Array.isArray(value) && !isObject(value)) return 1;
  let size = sizes.get(value);
  if (size === undefined) {
    size = Object.values(value).reduce<number>((sum, child) => sum + sizeOf(child), 1);
    sizes.set(value, size);
  }
  return size;
}

// Work is counted, not timed, so that a busy machine gives the same values.
const WORK = 1_000_000;
const WORK_PER_VISIT = 10;
const MOST_SIZE = 30_000;
const MOST_NESTING = 40;
const MOST_SWEEP_DEPTH = 6;
const MOST_RANDOM_DEPTH = 8;
const MOST_MISSES = 40;
const OF_EACH_TYPE: Json[] = ["a", 1, true, null, [], {}];

/** Makes values for the parts of one schema, within a budget of work. */
export class ValueGenerator implements Children {
  readonly #forms = new Map<Json, Form[]>();
  readonly #plain = new Map<Json, Json | undefined>();
  readonly #open = new Set<Json>();
  #nesting = 0;
  #loopsCut = 0;
  #work = WORK;
  #timeouts = 0;

  constructor(
    readonly root: Json,
    readonly validate: PartValidator,
  ) {}

  get isSpent(): boolean {
    return this.#work <= 0 || this.#timeouts > 1;
  }

  /** Starts a new budget. */
  allow(work: number = WORK): void {
    this.#work = work;
  }

  /** Undefined if the value is too large, or the check did not finish. */
  check(schema: Json, value: Json): Violation[] | undefined {
    const size = sizeOf(value);
    if (size > MOST_SIZE || this.isSpent) return undefined;
    this.#work -= size + WORK_PER_VISIT;
    try {
      return this.validate(schema, value);
    } catch (error) {
      if (!(error instanceof Problem)) throw error;
      this.#timeouts++;
      return undefined;
    }
  }

  accepts(schema: Json, value: Json): boolean {
    return this.check(schema, value)?.length === 0;
  }

  plain(schema: Json): Json | undefined {
    if (this.#plain.has(schema)) return this.#plain.get(schema);
    if (this.#open.has(schema)) {
      this.#loopsCut++;
      return undefined;
    }
    const loopsCut = this.#loopsCut;
    this.#open.add(schema);
    const [value] = this.examples(schema);
    this.#open.delete(schema);
    // Do not cache a failure caused by recursion or the budget: the next attempt may succeed.
    if (value !== undefined || (loopsCut === this.#loopsCut && !this.isSpent)) this.#plain.set(schema, value);
    return value;
  }

  *examples(schema: Json): Iterable<Json> {
    const iterator = this.#search(schema)[Symbol.iterator]();
    while (this.#nesting < MOST_NESTING) {
      this.#nesting++;
      const next = iterator.next();
      this.#nesting--;
      if (next.done) return;
      yield next.value;
    }
    this.#loopsCut++;
  }

  *#search(schema: Json): Iterable<Json> {
    const seen = new Set<string>();
    const isNew = (value: Json): boolean => addIfNew(seen, stringifyJson(value));
    const forms = this.#formsOf(schema);
    for (const form of forms) {
      for (const value of form.kind.plain(form.schema, this)) {
        if (this.accepts(schema, value) && isNew(value)) yield value;
      }
    }
    for (const { value, keyword } of this.variants(schema, MOST_SWEEP_DEPTH - 2)) {
      if (this.isSpent) return;
      if (!keyword && this.accepts(schema, value) && isNew(value)) yield value;
    }
    const rng = new SeededRandom(0);
    for (let misses = 0; misses < MOST_MISSES && forms.length > 0 && !this.isSpent; misses++) {
      const value = this.random(schema, rng, 0);
      if (value === undefined || !this.accepts(schema, value) || !isNew(value)) continue;
      misses = 0;
      yield value;
    }
  }

  *variants(schema: Json, depth: number): Iterable<Variant> {
    if (depth > MOST_SWEEP_DEPTH) return;
    const forms = this.#formsOf(schema);
    // An untyped schema would nest containers for ever, so they get one level, with one value of each type.
    const isUntyped = takesEveryType(forms);
    if (isUntyped && depth === MOST_SWEEP_DEPTH) return yield* forms.flatMap((form) => this.#alternative(form));
    const level = isUntyped ? MOST_SWEEP_DEPTH - 1 : depth;
    yield* interleave([
      ...forms.map((form) => this.#formVariants(form, level, forms.length > 1)),
      wrongTypes(forms.map((form) => form.schema)),
      this.#overlaps(schema),
    ]);
  }

  random(schema: Json, rng: SeededRandom, depth: number): Json | undefined {
    if (depth > MOST_RANDOM_DEPTH) return this.plain(schema);
    const form = rng.pick(this.#formsOf(schema));
    return form?.kind.random(form.schema, this, rng, depth);
  }

  *#formVariants({ schema, kind }: Form, depth: number, isOneOfSeveral: boolean): Iterable<Variant> {
    yield* suggestionsOf(schema);
    if (isOneOfSeveral) yield* this.#alternative({ schema, kind });
    yield* kind.variants(schema, this, depth);
    const { not, ...rest } = schema;
    if (not !== undefined) yield* variant(this.plain({ allOf: [rest, not] }), "what is ruled out", "not");
  }

  #alternative({ schema, kind }: Form): Variant[] {
    const [value] = kind.plain(schema, this);
    return value === undefined ? [] : variant(value, value === null ? "null" : `the ${jsonType(value)} alternative`);
  }

  *#overlaps(schema: Json): Iterable<Variant> {
    if (!isObject(schema)) return;
    const branches = listAt(schema, "oneOf");
    for (let index = 1; index < branches.length; index++) {
      const both = { ...schema, oneOf: undefined, allOf: branches.slice(index - 1, index + 1) };
      yield* variant(this.plain(both), "two alternatives at once", "oneOf");
    }
  }

  #formsOf(schema: Json): Form[] {
    if (this.isSpent) return [];
    const known = this.#forms.get(schema);
    const forms = known ?? formsOf(schema, this.root);
    this.#work -= WORK_PER_VISIT * (known ? 1 : 10 + forms.length);
    if (!known) this.#forms.set(schema, forms);
    return forms;
  }
}

function wrongTypes(forms: JsonObject[]): Variant[] {
  const typeLists = forms.map(declaredTypes);
  if (forms.length === 0 || typeLists.some((types) => types.length === 0)) return [];
  return OF_EACH_TYPE.filter((value) => !typeLists.flat().some((type) => hasType(value, type))).flatMap((value) =>
    variant(value, `the wrong type (${jsonType(value)})`, "type"),
  );
}

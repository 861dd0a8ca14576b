import { stringifyJson } from "../../base/json/codec.js";
import { jsonEqual } from "../../base/json/equal.js";
import { formatSteps } from "../../base/json/steps.js";
import { entriesOf, isObject, type Json, replacedAt, valueAt } from "../../base/json/value.js";
import { isProblem, usageProblem } from "../../base/report/problem.js";
import {
  interleave,
  invalidValues,
  randomValues,
  shrinkCandidates,
  validValues,
} from "../../base/schema/generate/index.js";
import { compileValidator, type Validator, type Violation } from "../../base/schema/validate.js";
import { addIfNew } from "../../base/util/distinct.js";
import type { Limits } from "../../base/util/limits.js";
import { type Step, withArguments } from "../suite/chains/step.js";
import type { ChosenTool } from "./choose-tools.js";

export interface Preparation extends Step {
  /** Its arguments are from a sweep, and are not known to work. */
  isVaried?: boolean;
}

export interface Case extends Step {
  /** The calls that create what it needs. They are made anew each time. */
  before: Preparation[];
  /** The one way in which the arguments break the inputSchema, if they do. */
  violation?: Violation;
  /** The constraint that they were made to break. */
  keyword?: string;
}

export type CaseSource = (value: Json) => Iterable<Json>;

// So many draws in a row without a new value mean that the schema has few, or no more.
const MOST_REPEATS = 50;
const EVERY_NTH_INVALID = 4;
const UNUSED_ID = 999_999;

/** The calls to try on one tool, with the user's fixed values overriding generated ones. No call is repeated. */
export class Cases {
  readonly #seen = new Set<string>();

  /** Rejects with a SchemaError if the tool's schema cannot be trusted. */
  static async of(tool: ChosenTool, limits: Limits): Promise<Cases> {
    const cases = new Cases(tool, await compileValidator(tool.inputSchema, limits));
    const mismatch = cases.validate(tool.fixed).find(({ steps }) => valueAt(tool.fixed, steps[0] ?? "") !== undefined);
    if (!mismatch) return cases;
    const message = `The fixed value of ${formatSteps(mismatch.steps)} does not fit the inputSchema of "${tool.name}".`;
    throw usageProblem(message, "With it no call would be valid. Correct it, or leave it out.");
  }

  private constructor(
    readonly tool: ChosenTool,
    private readonly validate: Validator,
  ) {}

  /** The examples and the deterministic sweep, valid calls first. If not all fit in `most`, both kinds get a share. */
  sweep(most: number): { cases: Case[]; leftOut: number } {
    const { inputSchema } = this.tool;
    const valid = validValues(inputSchema).flatMap(({ value }) => this.#fresh(value) ?? []);
    const invalid = invalidValues(inputSchema).flatMap((each) => this.#fresh(each.value, each.keyword) ?? []);
    const kept = new Set([...interleave([valid, invalid])].slice(0, most));
    const cases = [...valid, ...invalid].filter((each) => kept.has(each));
    return { cases, leftOut: valid.length + invalid.length - cases.length };
  }

  /** Returns a function that gives the next random call, or undefined when there is no new one. */
  random(seed: string): () => Case | undefined {
    // Each tool has its own sequence, so that it gets the same calls when it is fuzzed alone.
    const values = randomValues(this.tool.inputSchema, `${seed} ${this.tool.name}`);
    let draws = 0;
    return () => {
      for (let repeats = 0; repeats < MOST_REPEATS; repeats++) {
        const invalid = ++draws % EVERY_NTH_INVALID === 0 ? values.invalid() : undefined;
        const next = invalid ? this.#fresh(invalid.value, invalid.keyword) : this.#fresh(values.valid());
        if (next) return next;
      }
      return undefined;
    };
  }

  /** Simpler calls, the biggest step first: valid if this one is, and otherwise invalid only in the same place. */
  *simpler(call: Case, propose: CaseSource = shrinkCandidates): Iterable<Case> {
    const { args, violation, keyword, links } = call;
    const free = entriesOf(args).filter(([key]) => valueAt(this.tool.fixed, key) === undefined);
    for (const value of propose(Object.fromEntries(free))) {
      const candidate = this.#labelled(value, keyword);
      if (!candidate || !jsonEqual(placeOf(candidate.violation), placeOf(violation))) continue;
      const simpler = { ...withArguments(call, candidate.args), violation: candidate.violation };
      // A made-up id in place of a linked one might exist by chance.
      const present = links.filter(({ at }) => valueAt(candidate.args, ...at) !== undefined);
      if (present.length === simpler.links.length) yield simpler;
    }
  }

  /** The call alone, with ids that nothing has. Undefined if that changes whether it is valid. */
  unchained({ args, links, keyword }: Case): Case | undefined {
    const numeric = links.filter(({ at }) => typeof valueAt(args, ...at) === "number");
    return this.#labelled(
      numeric.reduce((all, { at }) => replacedAt(all, at, UNUSED_ID), args),
      keyword,
    );
  }

  #fresh(value: Json | undefined, keyword?: string): Case | undefined {
    const made = this.#labelled(value, keyword);
    return made && addIfNew(this.#seen, stringifyJson(made.args)) ? made : undefined;
  }

  /** Fixed values and shrinking change a value, so it is validated again. */
  #labelled(value: Json | undefined, keyword: string | undefined): Case | undefined {
    if (!isObject(value)) return undefined;
    const args = { ...value, ...this.tool.fixed };
    try {
      const violations = this.validate(args);
      if (violations.length !== (keyword ? 1 : 0)) return undefined;
      const { name } = this.tool;
      return { key: name, tool: name, args, links: [], before: [], violation: violations[0], keyword };
    } catch (error) {
      if (isProblem(error, "limit")) return undefined;
      throw error;
    }
  }
}

/** Without indexes, which change as an array shrinks. */
function placeOf(violation: Violation | undefined): Json {
  return violation?.steps.map((step) => (typeof step === "number" ? 0 : step)) ?? null;
}

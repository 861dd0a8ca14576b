import { stringifyJson } from "../../base/json/codec.js";
import { jsonEqual } from "../../base/json/equal.js";
import {
  entriesOf,
  isObject,
  type Json,
  type JsonObject,
  objectAt,
  replacedAt,
  type Steps,
  valueAt,
} from "../../base/json/value.js";
import { interleave, validValue, validValues } from "../../base/schema/generate/index.js";
import { addIfNew } from "../../base/util/distinct.js";
import { isValid, SECOND } from "../suite/chains/attempts.js";
import { isSamePlace, linkAt, needsOf, preludeOf, type Step } from "../suite/chains/step.js";
import { type Knowledge, neighboursOf } from "../suite/chains/survey.js";
import type { Tool } from "../suite/chains/tools.js";
import type { Case, Preparation } from "./cases.js";

const MOST_NEIGHBOURS = 20;
const MOST_FILLERS = 5;
const FULL = "every optional property present";
// Of the many texts in a sweep, these are the likeliest to break what reads them later.
const TELLING_TEXT = /minLength|maxLength|empty|long string|only a space|quotes|outside ASCII/;

/** Puts the calls of one tool into a state in which they get somewhere. */
export class Scenarios {
  /** The call that succeeded in the survey, or came closest. */
  readonly base: Case;

  static of(tool: Tool | undefined, tools: Tool[], known: Knowledge): Scenarios | undefined {
    const step = tool && (known.steps.get(tool.name) ?? known.failures.get(tool.name)?.step);
    return tool && step && new Scenarios(tool, step, tools, known);
  }

  private constructor(
    private readonly tool: Tool,
    private readonly step: Step,
    private readonly tools: Tool[],
    private readonly known: Knowledge,
  ) {
    this.base = this.#after(step, []);
  }

  /** It takes no id, so what it sees is all that earlier calls have left. */
  get seesAll(): boolean {
    return this.tool.role !== "create" && this.step.links.length === 0 && this.#neighbours().length > 0;
  }

  /** A case of the sweep. Real values replace the plainest ones, which are those that it does not vary. */
  ofSweep(call: Case): Case {
    return this.#after({ ...call, ...this.#grounded(this.tool, this.step, call.args, call.violation?.steps) }, []);
  }

  /** A random case, with real values for all its references. */
  ofRandom(call: Case): Case {
    const isKept = ({ at }: { at: Steps }): boolean =>
      (valueAt(call.args, ...at) ?? null) !== null && at[0] !== call.violation?.steps[0];
    return this.#after({ ...call, links: this.#linksOf(this.step).filter(isKept), after: this.step.after }, []);
  }

  /** Whether a case refers to something that was not created for it. */
  isAstray(call: Step, step = this.step): boolean {
    return this.#linksOf(step).some(
      ({ at }) => (valueAt(call.args, ...at) ?? null) !== null && !linkAt(call.links, at),
    );
  }

  /** The tool's calls in other states, the likeliest to tell first. */
  *others(sweep: Case[]): Iterable<Case> {
    const { step, tool, base } = this;
    const neighbours = this.#neighbours();
    const roleOf = ({ tool: name }: Step) => this.tools.find((each) => each.name === name)?.role;
    if (!step.after?.length) for (const other of neighbours) yield this.#after(step, [other]);
    else
      for (const other of [[], ...neighbours.map((each) => [each])]) yield this.#after({ ...step, after: [] }, other);
    if (tool.role !== "read") yield this.#after(step, [step]);

    // A tool that joins two things leaves a dangling reference when the other one is deleted.
    const deleters = this.tools.filter(({ role }) => role === "delete");
    const joiners = neighbours.filter((other) => needsOf(other).length > 1 && roleOf(other) !== "delete");
    for (const joiner of joiners)
      for (const deleter of neighboursOf(joiner, deleters, this.known.steps).slice(0, MOST_FILLERS))
        yield this.#after(step, [joiner, deleter]);

    // Several things, with and without their optional parts, give sorting and summing something to work on.
    const fillers = neighbours.filter((other) => roleOf(other) === "create").slice(0, MOST_FILLERS);
    const filled = fillers.flatMap((other) => [other, ...this.#variants(other, FULL, other.key + SECOND)]);
    const valid = sweep.filter((call) => !call.violation && !this.isAstray(call));
    const whenFilled =
      tool.role === "create" || filled.length === 0 ? [] : valid.map((call) => this.#after(call, filled));

    const isRoot = tool.role === "create" && step.links.length === 0;
    const shapers = [
      ...base.before.toReversed(),
      ...neighbours.filter((other) => !isRoot && roleOf(other) !== "delete"),
    ];
    const varied = (isMinor: boolean): Case[][] =>
      shapers.map((other) => {
        const variants = this.#variants(other, isMinor);
        return variants.map((variant) => this.#after(step, [{ ...variant, isVaried: true }]));
      });
    yield* interleave([whenFilled, ...varied(false)]);
    yield* interleave(varied(true));
  }

  #neighbours(): Step[] {
    const writers = this.tools.filter(({ role }) => role !== "read");
    return neighboursOf(this.step, writers, this.known.steps).slice(0, MOST_NEIGHBOURS);
  }

  /** The valid sweep of another step: the cases with one reason, or else its minor or its major cases. */
  #variants(step: Step, which: string | boolean, key = step.key): Step[] {
    const tool = this.tools.find(({ name }) => name === step.tool);
    if (!tool || tool.role === "read") return [];
    const seen = new Set([stringifyJson(step.args)]);
    return validValues(tool.inputSchema).flatMap(({ value, why }) => {
      const isText = tool.slots.some((slot) => typeof slot.value === "string" && why.startsWith(`$.${slot.at[0]}`));
      const isMinor = isText && !TELLING_TEXT.test(why) && !/: (?:present|null)/.test(why);
      if (!isObject(value) || (typeof which === "string" ? why !== which : isMinor !== which)) return [];
      const grounded = this.#grounded(tool, step, { ...value, ...tool.fixed });
      // The second of its kind may have the first for a parent, as the first may have the second.
      const links = grounded.links.map((link) => (link.from === key ? { ...link, from: step.key } : link));
      const variant = { ...grounded, key, links };
      const isNew = addIfNew(seen, stringifyJson(variant.args));
      return isNew && isValid(tool, variant.args) && !this.isAstray(variant, step) ? [variant] : [];
    });
  }

  #grounded(tool: Tool, step: Step, given: JsonObject, broken: Steps = []): Step {
    const plain = plainOf(tool);
    let args = given;
    const settled: Steps[] = [];
    for (const { at, value } of tool.slots) {
      const own = valueAt(given, ...at);
      if (isSamePlace(at, broken)) continue;
      if (own === undefined || !jsonEqual(own, plain.slots.get(at) ?? null)) continue;
      settled.push(at);
      if (typeof own === "string") args = replacedAt(args, at, valueAt(step.args, ...at) ?? value);
    }
    // An empty list is the plainest, and is tried once. The other cases need its items.
    const isPlainest = jsonEqual(given, { ...plain.args, ...tool.fixed });
    for (const [key, value] of isPlainest ? [] : entriesOf(step.args)) {
      if (!Array.isArray(value) || key === broken[0] || !jsonEqual(valueAt(given, key) ?? null, [])) continue;
      args = { ...args, [key]: value };
      settled.push(...tool.slots.filter(({ at }) => at[0] === key).map(({ at }) => at));
    }
    const isSettled = (at: Steps): boolean => settled.some((each) => isSamePlace(each, at));
    const links = this.#linksOf(step).filter(({ at }) => isSettled(at) && valueAt(args, ...at) !== undefined);
    return { ...step, args, links, free: step.free?.filter(isSettled) };
  }

  #linksOf({ tool, links }: Step): Step["links"] {
    return [...links, ...(this.known.optionalLinks.get(tool) ?? [])];
  }

  /** The call, after all that it needs and after `others`, which replace the usual steps with their keys. */
  #after<T extends Step>(call: T, others: Preparation[]): T & Case {
    const steps = new Map<string, Step>([...this.known.steps, ...others.map((each) => [each.key, each] as const)]);
    const keys = [...needsOf(call), ...others.map(({ key }) => key)];
    return { ...call, before: preludeOf([{ ...call, links: [], after: keys }], steps) };
  }
}

interface Plainest {
  args: JsonObject;
  slots: Map<Steps, Json | undefined>;
}

const plainest = new WeakMap<Tool, Plainest>();

/** The values that a sweep gives to the parameters that it is not varying. */
function plainOf(tool: Tool): Plainest {
  const plain = plainest.get(tool) ?? {
    args: objectAt(validValue(tool.inputSchema)) ?? {},
    slots: new Map(tool.slots.map(({ at, form }) => [at, validValue(form)])),
  };
  plainest.set(tool, plain);
  return plain;
}

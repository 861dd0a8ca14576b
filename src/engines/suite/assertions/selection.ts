import { tryParseJson } from "../../../base/json/codec.js";
import { compilePath, type Match, type Path } from "../../../base/json/path.js";
import { formatSteps } from "../../../base/json/steps.js";
import { isObject, type Json, jsonType } from "../../../base/json/value.js";
import { plural } from "../../../base/text/escape.js";
import { didYouMean } from "../../../base/text/suggest.js";
import { type Check, type CheckResult, masked, type Observation, onResult, quote } from "./check.js";
import { bounded, path } from "./keys.js";

const ROOT = compilePath("$");

/** The keys that say which part of a result an assertion is about. */
export const selecting = {
  path: path.optional(),
  inJson: path.describe("A string in the result that holds JSON. `path` then starts inside that JSON.").optional(),
};

export interface Selecting {
  path?: Path;
  inJson?: Path;
}

/** What a path found, with the words to explain a failure. */
export class Selection {
  constructor(
    readonly seen: Observation,
    readonly root: Json,
    readonly path: Path,
    readonly matches: Match[] = path.hasPattern ? bounded(seen, () => path.select(root)) : path.select(root),
    readonly name: string = path.text === "" || path.text === "$" ? "the result" : path.text,
  ) {}

  only(matches: Match[], name = this.name): Selection {
    return new Selection(this.seen, this.root, this.path, matches, name);
  }

  get values(): Json[] {
    return this.matches.map(({ value }) => value);
  }

  /** The matches as a report may hold them. */
  get shown(): Json[] {
    return this.matches.map(({ value, steps }) => masked(this.seen, value, steps));
  }

  /** Masks an expected value if the matches that it is compared with are secret. */
  maskLike(value: Json): Json {
    return masked(this.seen, value, this.matches[0]?.steps);
  }

  /** The failure for a path that found nothing, which says how far it got. */
  nothing(): Omit<CheckResult, "passed"> {
    const { reached, missing } = this.path.trace(this.root);
    const start = `Nothing matches ${this.path.text}`;
    if (missing === undefined) return this.#lastKeyMissing() ?? { message: `${start}.` };
    const { value } = reached;
    const parent = reached.steps.length === 0 ? "the result" : formatSteps(reached.steps);
    if (Array.isArray(value))
      return { message: `${start}: ${parent} is an array of ${plural(value.length, "element")}.` };
    if (isObject(value)) {
      return {
        message: `${start}: ${parent} has no "${missing}".`,
        help:
          missing === "result" && reached.steps.length === 0
            ? 'A path starts inside the result. Leave out "result".'
            : didYouMean(missing, Object.keys(value), "It has"),
      };
    }
    const holdsJson = typeof value === "string" && typeof tryParseJson(value) === "object";
    const help = holdsJson ? `That string holds JSON. To look inside it, add inJson: "${parent}".` : undefined;
    return { message: `${start}: ${parent} is of type ${jsonType(value)}.`, help };
  }

  /** For a key after a wildcard or a filter, as in `$.tools[*].nmae`. */
  #lastKeyMissing(): Omit<CheckResult, "passed"> | undefined {
    const [, parent, key] = /^(.*[\]*])\.([\w-]+)$/.exec(this.path.text.trim()) ?? [];
    if (parent === undefined || key === undefined) return undefined;
    const { values } = new Selection(this.seen, this.root, compilePath(parent));
    const start = `Nothing matches ${this.path.text}`;
    if (values.length === 0) return { message: `${start}, since nothing matches ${parent}.` };
    const keys = new Set(values.filter(isObject).flatMap(Object.keys));
    return { message: `${start}: no match of ${parent} has "${key}".`, help: didYouMean(key, [...keys], "They have") };
  }
}

type Judge<T> = (item: T) => CheckResult | Promise<CheckResult>;

/** With `isOfAll`, the check must pass for every string that `inJson` matches, not only the first. */
export function onSelection({ path = ROOT, inJson }: Selecting, check: Judge<Selection>, isOfAll = false): Check {
  return onResult((result, seen) => {
    if (!inJson) return check(new Selection(seen, result, path));
    const holders = new Selection(seen, result, inJson);
    return allHold(isOfAll ? holders : holders.only(holders.matches.slice(0, 1)), ({ value }, holder) => {
      const root = typeof value === "string" ? tryParseJson(value) : undefined;
      if (root !== undefined) return check(new Selection(seen, root, path));
      return { passed: false, message: `Expected JSON text at ${holder.name}, got ${quote(seen, holder.shown[0])}.` };
    });
  });
}

type MatchCheck = (match: Match, selection: Selection) => CheckResult | Promise<CheckResult>;

/** A check that must pass for every match, and fails if there is none. */
export function onEach(keys: Selecting, check: MatchCheck): Check {
  return onSelection(keys, (selection) => allHold(selection, check), true);
}

/** The first failure, with the path of its match, or else the result for the first match. */
export function allHold(selection: Selection, check: MatchCheck): CheckResult | Promise<CheckResult> {
  const [first, ...others] = selection.matches;
  if (!first) return { passed: false, ...selection.nothing() };
  if (others.length === 0) return check(first, selection);
  const judge: Judge<Match> = (match) => check(match, selection.only([match], formatSteps(match.steps)));
  return Promise.resolve(judge(first)).then(async (ofFirst) => {
    for (const match of ofFirst.passed ? others : []) {
      const checkResult = await judge(match);
      if (!checkResult.passed) return checkResult;
    }
    return ofFirst;
  });
}

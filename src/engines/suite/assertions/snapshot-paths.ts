import type { Match, Path } from "../../../base/json/path.js";
import { formatSteps } from "../../../base/json/steps.js";
import { isObject, type Json, mapChildren, type Steps, valueAt } from "../../../base/json/value.js";
import { groupBy } from "../../../base/util/group-by.js";
import { asEntered, dataIn, ENTERED, opened, type Repeat, repeatsIn, twinOf } from "../json-text.js";
import { describeMatcher, type Matcher } from "../matchers.js";
import { type CheckResult, type Observation, quote } from "./check.js";
import { fits } from "./matcher-shapes.js";
import { Selection } from "./selection.js";

export type PathMatcher = [Path, Matcher];

/** Applies a snapshot's `matchers` and `ignorePaths` to one result, and to the baseline that it is compared with. */
export class SnapshotPaths {
  /** Those of the result count for the baseline too, where one of the two places may have been stripped already. */
  readonly repeats: Repeat[];

  constructor(
    private readonly result: Json,
    private readonly matchers: PathMatcher[],
    private readonly ignored: Path[],
    private readonly seen: Observation,
  ) {
    this.repeats = repeatsIn(result);
  }

  /** The failure for the first matcher that the result does not fit. */
  mismatch(): CheckResult | undefined {
    const { result, seen } = this;
    for (const [path, matcher] of this.matchers) {
      const matches = this.#find(result, path, true);
      // A list may be empty. If it should not be, the baseline says so.
      if (matches.length === 0 && (path.isSingular || path.trace(opened(result)).missing !== undefined))
        return { passed: false, ...new Selection(seen, opened(result), path).nothing() };
      const other = matches.find(({ value }) => !fits(seen, matcher, value));
      if (!other) continue;
      const got = quote(seen, other.value, other.steps);
      return {
        passed: false,
        message: `Expected ${formatSteps(other.steps)} to be ${describeMatcher(matcher)}, got ${got}.`,
      };
    }
    return undefined;
  }

  /** This must be idempotent: a snapshot is stored in this form, and brought into it again when it is read. */
  readonly comparable = (value: Json): Json => {
    const places = (path: Path, mayBeWhole: boolean): Steps[] =>
      this.#find(value, path, mayBeWhole).map(({ steps }) => steps);
    for (const [path, matcher] of this.matchers)
      value = replace(value, places(path, true), () => `<${describeMatcher(matcher)}>`);
    // Ignoring the whole text must leave the structured content to be compared.
    for (const path of this.ignored)
      value = replace(value, places(path, false), () => undefined, /\*\]?$/.test(path.text));
    return value;
  };

  /** Names a path that found nothing, which may be why the result differs. */
  idle(): string | undefined {
    const isIdle = (path: Path): boolean => this.#find(this.result, path, true).length === 0;
    const [ignored, matched] = [this.ignored.find(isIdle), this.matchers.map(([path]) => path).find(isIdle)];
    if (ignored) return `The ignored path ${ignored.text} matches nothing.`;
    return matched && `The matcher's path ${matched.text} matches nothing.`;
  }

  #find(root: Json, path: Path, mayBeWhole: boolean): Match[] {
    const select = (value: Json): Match[] => new Selection(this.seen, value, path).matches;
    const open = opened(root);
    // A filter may be about a text as it stands, and a matcher is.
    const plain = select(root).filter(({ steps }) => !steps.includes(ENTERED));
    const found = [...plain, ...(open === root ? [] : select(open))];
    if (this.repeats.length > 0) {
      const sides = this.repeats.flatMap(({ text, data }) => [text, data]);
      const swapped = replace(open, sides, (steps) => valueAt(open, ...(twinOf(steps, this.repeats) ?? [])) ?? null);
      for (const { steps, value } of select(swapped)) {
        const twin = twinOf(steps, this.repeats, mayBeWhole);
        if (twin && valueAt(open, ...twin) !== undefined)
          found.push({ steps: twin, value: valueAt(root, ...twin) ?? value });
      }
    }
    return [...groupBy(found, ({ steps }) => JSON.stringify(steps)).values()].map(([first]) => first as Match);
  }
}

/** A removed element becomes null, so that the others keep their indexes. `[*]` empties the array. */
function replace(
  value: Json,
  places: Steps[],
  by: (steps: Steps) => Json | undefined,
  isEveryChild = false,
  depth = 0,
): Json {
  if (places.length === 0) return value;
  const data = dataIn(value);
  if (data !== undefined) return asEntered(replace(data, places, by, isEveryChild, depth));
  const byStep = groupBy(places, (place) => place[depth]);
  const inside = (child: Json, step: string | number): Json | undefined => {
    const group = byStep.get(step) ?? [];
    const here = group.find((place) => place.length === depth + 1);
    return here ? by(here) : replace(child, group, by, isEveryChild, depth + 1);
  };
  if (isObject(value)) return mapChildren(value, (child, key) => inside(child, key) as Json);
  if (!Array.isArray(value)) return value;
  const items = value.map(inside);
  return isEveryChild && items.every((item) => item === undefined) ? [] : items.map((item) => item ?? null);
}

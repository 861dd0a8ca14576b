import { ExactNumber } from "../../json/exact-number.js";
import { isNumber, type JsonObject } from "../../json/value.js";
import { type Bound, boundsOf, isWithin } from "../model/bounds.js";
import { isInteger, isMultipleOf, type JsonNumber, multiplesAround } from "../model/numbers.js";
import { type Kind, variant } from "./kind.js";

const LANDMARKS: [JsonNumber, string][] = [
  [0, "zero"],
  [-1, "negative"],
  [2, "a small number"],
  [0.5, "a fraction"],
  [-0.5, "a negative fraction"],
  [1000, "a large number"],
  [2 ** 31, "beyond 32 bits"],
  [-(2 ** 31) - 1, "negative beyond 32 bits"],
  [new ExactNumber("9007199254740993"), "beyond what a double holds exactly"],
  [new ExactNumber("9223372036854775807"), "the largest 64-bit integer"],
  [new ExactNumber("-9223372036854775808"), "the smallest 64-bit integer"],
];
const FRACTIONAL_STEPS = [0.001, 1e-9, 1e-18];

export function numberKind(isWhole: boolean): Kind {
  const isOnGrid = ({ multipleOf }: JsonObject, value: JsonNumber): boolean =>
    (!isWhole || isInteger(value)) && (!isNumber(multipleOf) || isMultipleOf(value, multipleOf));
  const fits = (form: JsonObject, value: JsonNumber): boolean =>
    isOnGrid(form, value) && boundsOf(form).every((bound) => isWithin(value, bound));

  function stepsOf({ multipleOf }: JsonObject, fine: boolean): JsonNumber[] {
    if (!isNumber(multipleOf)) return isWhole ? [1] : fine ? FRACTIONAL_STEPS : [1, 0.5, ...FRACTIONAL_STEPS];
    return isWhole && !isInteger(multipleOf) ? [multipleOf, 1] : [multipleOf];
  }

  function* near(form: JsonObject, value: JsonNumber): Iterable<JsonNumber> {
    if (fits(form, value)) yield value;
    for (const step of stepsOf(form, false)) yield* multiplesAround(value, step).filter((each) => fits(form, each));
  }

  /** The nearest number on one side of a bound. */
  function beside(form: JsonObject, bound: Bound, isInside: boolean): JsonNumber | undefined {
    const isWanted = (value: JsonNumber): boolean =>
      isInside ? fits(form, value) : isOnGrid(form, value) && !isWithin(value, bound);
    const around = stepsOf(form, isInside).map((step) => multiplesAround(bound.limit, step));
    const outwards = around.flatMap((rising) => (bound.isLower === isInside ? rising : rising.reverse()));
    return [bound.limit, ...outwards].find(isWanted);
  }

  function* plain(form: JsonObject): Iterable<JsonNumber> {
    // Prefer 1 to 0: it works as a count, a page and an id.
    if (fits(form, 1)) yield 1;
    const limits = boundsOf(form).map(({ limit }) => limit);
    for (const start of [0, ...limits.sort((a, b) => Math.abs(Number(a)) - Math.abs(Number(b)))]) {
      yield* near(form, start);
    }
  }

  return {
    plain,
    *variants(form) {
      for (const bound of boundsOf(form)) {
        yield* variant(beside(form, bound, true), `at the ${bound.keyword}`);
        yield* variant(beside(form, bound, false), `just beyond the ${bound.keyword}`, bound.keyword);
      }
      for (const [value, why] of LANDMARKS) if (fits(form, value)) yield* variant(value, why);
      const [start = 1] = plain(form);
      const isInRange = (value: JsonNumber): boolean => boundsOf(form).every((bound) => isWithin(value, bound));
      const offGrid = [1, 0.5, 0.001].flatMap((step) => multiplesAround(start, step)).filter(isInRange);
      const fraction = offGrid.find((value) => !isInteger(value));
      if (isWhole) yield* variant(fraction, "a fraction instead of an integer", "type");
      if (form.multipleOf === undefined) return;
      const stray = offGrid.find((value) => (!isWhole || isInteger(value)) && !isOnGrid(form, value));
      yield* variant(stray, "not a multiple", "multipleOf");
    },
    random(form, _, rng) {
      const bounds = boundsOf(form);
      const limits = (isLower: boolean): number[] =>
        bounds.filter((bound) => bound.isLower === isLower).map(({ limit }) => Number(limit));
      const [least, most] = [Math.max(...limits(true)), Math.min(...limits(false))];
      const reach = 10 ** (rng.chance(0.7) ? rng.between(1, 2) : rng.between(3, 15));
      const centre = Math.min(most, Math.max(least, 0));
      const [from, to] = [Math.max(least, centre - reach), Math.min(most, centre + reach)];
      const drawn = from + rng.fraction() * (to - from);
      const edge = rng.chance(0.15) ? rng.pick([...bounds.map(({ limit }) => limit), 0, -1]) : undefined;
      const rounded = isWhole || rng.chance(0.4) ? Math.round(drawn) : Number(drawn.toFixed(3));
      const [value] = near(form, edge ?? (Number.isFinite(rounded) ? rounded : 0));
      const [fallback] = value === undefined ? plain(form) : [value];
      return Object.is(fallback, -0) ? 0 : fallback;
    },
  };
}

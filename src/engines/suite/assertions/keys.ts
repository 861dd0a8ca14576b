import type { Place } from "../../../base/files/shape/place.js";
import { integer, needsOneOf, text } from "../../../base/files/shape/shape.js";
import { compilePath, type Path, PathError } from "../../../base/json/path.js";
import { raiseHint } from "../../../base/report/advice.js";
import { messageOf, Problem } from "../../../base/report/problem.js";
import { TimeLimitError, withinTime } from "../../../base/text/bounded.js";
import type { Observation } from "./check.js";

// A large suite repeats a few paths many times.
const compiled = new Map<string, Path>();

export const path = text
  .map((source, at) => {
    try {
      const known = compiled.get(source) ?? compilePath(source);
      if (compiled.size < 1000) compiled.set(source, known);
      return known;
    } catch (error) {
      if (!(error instanceof PathError)) throw error;
      return at.fail(
        `The path is not valid: ${error.message}.`,
        "Write it like $.content[0].text, or as RFC 9535 JSONPath.",
      );
    }
  })
  .describe("A place in the result, such as $.content[0].text. Any RFC 9535 JSONPath works.");

export const pattern = text
  .map((source, at) => {
    try {
      return new RegExp(source);
    } catch (error) {
      return at.fail(`${messageOf(error)}.`, "It is a JavaScript regular expression, with no slashes and no flags.");
    }
  })
  .describe("A JavaScript regular expression. It is not anchored.");

/** Runs a match under a time limit, since a server's text could make it endless. */
export function bounded<T>({ connection }: Observation, work: () => T): T {
  try {
    return withinTime(connection.log.limits.patternMs, work);
  } catch (error) {
    if (!(error instanceof TimeLimitError)) throw error;
    throw new Problem({
      code: "limit",
      message: `The check was stopped: ${error.message}.`,
      help: raiseHint("patternMs"),
    });
  }
}

export const bounds = { equals: integer(0).optional(), min: integer(0).optional(), max: integer(0).optional() };

export const NEEDS_BOUND = needsOneOf(...Object.keys(bounds));

export interface Bounds {
  equals?: number;
  min?: number;
  max?: number;
}

/** Refuses bounds that every number meets, or that none does. */
export function requireBounds({ equals, min, max }: Bounds, at: Place): void {
  if (equals === undefined && !min && max === undefined) {
    at.fail("This assertion has no bound, so it cannot fail.", "Give it equals, max, or a min above 0.");
  } else if ((min ?? 0) > (max ?? Infinity) || (equals !== undefined && !isWithin(equals, { min, max }))) {
    at.fail("The bounds of this assertion contradict each other, so it cannot pass.");
  }
}

export function isWithin(number: number, { equals, min = 0, max = Infinity }: Bounds): boolean {
  return (equals === undefined || number === equals) && number >= min && number <= max;
}

/** With a noun, as in "at least 1 element". */
export function describeCount(wanted: Bounds, one: string, many: string): string {
  return `${describeBounds(wanted)} ${(wanted.equals ?? wanted.max ?? wanted.min) === 1 ? one : many}`;
}

export function describeBounds({ equals, min, max }: Bounds): string {
  if (equals !== undefined) return `exactly ${equals}`;
  if (min && max !== undefined) return `${min} to ${max}`;
  return max === undefined ? `at least ${min}` : `at most ${max}`;
}

import { take } from "../../base/schema/generate/kind.js";
import type { Case, Cases } from "./cases.js";
import { DEFAULTS } from "./options.js";
import type { Scenarios } from "./scenarios.js";

/** The calls for one tool. */
export interface Plan {
  /** Those that are the same for every seed. */
  planned: Case[];
  random(): Case | undefined;
  total: number;
  /** How many cases of the sweep did not fit in the limit. */
  leftOut: number;
}

const STATES_PER_CALL = 2;
const LEAST_RANDOM_SHARE = 1 / 5;

/** `calls` limits the sweep and the random calls. Calls in other states come on top, and may replace most random ones. */
export function planCalls(cases: Cases, scenarios: Scenarios | undefined, seed: string, calls?: number): Plan {
  const { cases: sweep, leftOut } = cases.sweep(calls ?? Infinity);
  const random = cases.random(seed);
  const randomCalls = calls === undefined ? DEFAULTS.randomCalls : calls - sweep.length;
  if (!scenarios) return { planned: sweep, random, total: sweep.length + randomCalls, leftOut };
  const grounded = sweep.map((call) => scenarios.ofSweep(call));
  const others = take(scenarios.others(grounded), STATES_PER_CALL * (calls ?? DEFAULTS.randomCalls));
  // A made-up id may exist by chance. A fault that it shows is best known already, from a call that brings its own.
  const astray = new Set(grounded.filter((call) => scenarios.isAstray(call)));
  const planned = [scenarios.base, ...grounded.filter((call) => !astray.has(call)), ...others, ...astray];
  const next = (): Case | undefined => {
    const call = random();
    return call && scenarios.ofRandom(call);
  };
  // Random calls that need nothing created are cheap, and all that a tool without state has.
  const replaced = scenarios.base.before.length > 0 ? others.length : 0;
  const left = Math.max(randomCalls - replaced, Math.ceil(randomCalls * LEAST_RANDOM_SHARE));
  return { planned, random: next, total: planned.length + left, leftOut };
}

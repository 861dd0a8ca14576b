import { stringifyJson } from "../../base/json/codec.js";
import { entriesOf, isNumber, isObject, type Json, type JsonObject } from "../../base/json/value.js";
import { shrinkCandidates } from "../../base/schema/generate/index.js";
import { type Step, withArguments } from "../suite/chains/step.js";
import type { Case, CaseSource, Preparation } from "./cases.js";
import type { Conditions, Trials } from "./trials.js";

export interface Shrunk<T> {
  smallest: T;
  /** False if the budget ran out first. */
  isMinimal: boolean;
}

/** The simplest arguments that still show the fault. */
export function shrinkCall(
  call: Case,
  trials: Trials,
  conditions: Conditions,
  propose?: CaseSource,
): Promise<Shrunk<Case>> {
  return descend(call, trials, {
    simpler: (each) => trials.setting.cases.simpler(each, propose),
    keyOf: ({ args }) => stringifyJson(args),
    shows: (each) => trials.show([each], conditions),
  });
}

/** The fewest preparations, then the simplest arguments for the one that was varied, unless each try costs a restart. */
export function shrinkPrelude(call: Case, trials: Trials, conditions: Conditions): Promise<Shrunk<Case>> {
  function* simpler(each: Case): Iterable<Case> {
    const { before } = each;
    const withPrelude = (kept: Preparation[]): Case[] => {
      const whole = withoutOrphans([...kept, each], before);
      return whole.at(-1) === each ? [{ ...each, before: whole.slice(0, -1) }] : [];
    };
    for (const step of before.toReversed()) yield* withPrelude(before.filter((other) => other !== step));
    for (const [index, step] of conditions.isFresh ? [] : before.entries()) {
      for (const args of step.isVaried ? shrinkCandidates(step.args) : []) {
        const smaller = withArguments(step, args as JsonObject);
        const isAlike = smaller.links.length === step.links.length && smaller.free?.length === step.free?.length;
        if (isAlike && trials.setting.server.player.accepts(smaller))
          yield { ...each, before: before.with(index, smaller) };
      }
    }
  }
  return descend(call, trials, {
    simpler,
    keyOf: ({ before }) => stringifyJson(before.map(({ key, args }) => [key, args])),
    shows: (each) => trials.show([each], conditions),
  });
}

/** Without the steps that take a value from one of `all` that is gone. */
function withoutOrphans(steps: Step[], all: Step[]): Step[] {
  const has = (list: Step[], from: string): boolean => list.some(({ key }) => key === from);
  const kept: Step[] = [];
  for (const step of steps) if (step.links.every(({ from }) => has(kept, from) || !has(all, from))) kept.push(step);
  return kept;
}

/** The fewest of the earlier calls after which the last one still shows the fault. */
export async function shrinkHistory(calls: Case[], trials: Trials, conditions: Conditions): Promise<Shrunk<Case[]>> {
  const earlier = calls.slice(0, -1).map((_, index) => index);
  const callsOf = (kept: number[]): Case[] => [...kept, calls.length - 1].map((index) => calls[index] as Case);
  const { smallest, isMinimal } = await descend(earlier, trials, {
    simpler: (kept) => (shrinkCandidates(kept) as number[][]).filter(({ length }) => length < kept.length),
    keyOf: String,
    shows: (kept) => trials.show(callsOf(kept), conditions),
  });
  return { smallest: callsOf(smallest), isMinimal };
}

interface ShrinkSearch<T> {
  simpler(value: T): Iterable<T>;
  keyOf(value: T): string;
  shows(value: T): Promise<boolean>;
}

async function descend<T>(start: T, trials: Trials, { simpler, keyOf, shows }: ShrinkSearch<T>): Promise<Shrunk<T>> {
  const tried = new Set<string>();
  for (let smallest = start; ; ) {
    const before = smallest;
    for (const candidate of simpler(before)) {
      if (tried.size === tried.add(keyOf(candidate)).size) continue;
      if (trials.isSpent) return { smallest, isMinimal: false };
      if (!(await shows(candidate))) continue;
      smallest = candidate;
      break;
    }
    if (smallest === before) return { smallest, isMinimal: true };
  }
}

const RISE = 4;
// A short string does not set the amount of work, and part of an address or a path is a different one.
const PLAIN_LONG_TEXT = /^[^./]{64,}$/;

/** The value with one number or length at a time set to 1, 4, 16 and so on, up to its own. */
export function* growingValues(value: Json): Iterable<Json> {
  if (isNumber(value)) {
    for (const size of rungsBelow(Math.abs(Number(value)))) yield size * Math.sign(Number(value));
  } else if (typeof value === "string") {
    const characters = PLAIN_LONG_TEXT.test(value) ? [...value] : [];
    for (const size of rungsBelow(characters.length)) yield characters.slice(0, size).join("");
  } else if (Array.isArray(value)) {
    for (const size of rungsBelow(value.length)) yield value.slice(0, size);
    for (const [index, item] of value.entries())
      for (const lower of growingValues(item)) yield value.with(index, lower);
  } else if (isObject(value)) {
    for (const [key, child] of entriesOf(value))
      for (const lower of growingValues(child)) yield { ...value, [key]: lower };
  }
}

function* rungsBelow(size: number): Iterable<number> {
  for (let rung = 1; rung < Math.min(size, Number.MAX_SAFE_INTEGER); rung *= RISE) yield rung;
}

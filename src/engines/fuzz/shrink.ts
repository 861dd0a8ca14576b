import { stringifyJson } from "../../base/json/codec.js";
import { shrinkCandidates } from "../../base/schema/generate/index.js";
import type { Case, CaseSource } from "./cases.js";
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

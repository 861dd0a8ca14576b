import { isObject, type Json, type JsonObject, objectAt } from "../../json/value.js";
import { boundsOf, isWithin } from "../model/bounds.js";
import { compareNumbers } from "../model/numbers.js";
import { requiredOf } from "../model/resolve.js";
import { type Case, casesOf, narrowed } from "./cases.js";
import { fewValues, sharesType } from "./disjoint.js";
import { canHold, declaredKeys, schemasOfKey } from "./members.js";
import type { Prover } from "./mismatch.js";
import { rangesAreDisjoint } from "./numbers.js";

const MOST_PIECES = 32;

/** Splits a case. A union or a condition may cover each piece even though no single branch covers the whole. */
export function split(inner: Case, tests: Json[], prover: Prover): Case[] | undefined {
  const branches = branchesFor(inner, tests);
  return byValue(inner, branches, prover) ?? byPresence(inner, branches, prover);
}

/** Splits a case by the union branch that its values go to, so that each piece is compared with its own branch. */
export function splitAmong(inner: Case, tests: Json[], prover: Prover): Case[] | undefined {
  const branches = branchesFor(inner, tests);
  return branches.length > 1 ? byValue(inner, branches, prover) : undefined;
}

function branchesFor({ type }: Case, tests: Json[]): JsonObject[] {
  const cases = tests.filter(isObject).flatMap((test) => casesOf([test]));
  return cases.filter((each) => sharesType(each.type, type)).map(({ merged }) => merged);
}

function byValue(inner: Case, branches: JsonObject[], prover: Prover): Case[] | undefined {
  if (sharesType(inner.type, "number")) return byLimits(inner, branches);
  return inner.type === "object" ? byTag(inner, branches, prover) : undefined;
}

/** Splits at each limit that a branch sets within the range. */
function byLimits(inner: Case, branches: JsonObject[]): Case[] | undefined {
  const own = boundsOf(inner.merged);
  const all = branches.flatMap((branch) => boundsOf(branch).map(({ limit }) => limit));
  const limits = [...new Set(all)].filter((limit) => own.every((bound) => isWithin(limit, bound))).sort(compareNumbers);
  if (inner.merged.enum !== undefined || limits.length === 0 || limits.length > MOST_PIECES) return undefined;
  const stretches = [...limits, undefined].map((above, index) => {
    const below = limits[index - 1];
    return narrowed(inner, {
      ...(below !== undefined && { exclusiveMinimum: below }),
      ...(above !== undefined && { exclusiveMaximum: above }),
    });
  });
  const points = limits.map((limit) => narrowed(inner, { enum: [limit] }));
  return [...points, ...stretches.filter((stretch) => !rangesAreDisjoint(stretch, stretch))];
}

/** Splits by the possible values of a required property that a branch names. */
function byTag(inner: Case, branches: JsonObject[], prover: Prover): Case[] | undefined {
  for (const key of keysOf(inner, prover)) {
    const isNamed = branches.some((branch) => Object.hasOwn(objectAt(branch, "properties") ?? {}, key));
    if (!isNamed || !requiredOf(inner.merged).includes(key)) continue;
    const lists = casesOf(schemasOfKey(inner.parts, key, prover)).map((child) => fewValues(child, prover));
    const values = lists.flatMap((list) => list ?? []);
    if (lists.includes(undefined) || values.length < 2 || values.length > MOST_PIECES) continue;
    return values.map((value) => narrowed(inner, { properties: { [key]: { enum: [value] } } }));
  }
  return undefined;
}

function byPresence(inner: Case, branches: JsonObject[], prover: Prover): Case[] | undefined {
  if (inner.type !== "object") return undefined;
  const optional = keysOf(inner, prover).filter((key) => !requiredOf(inner.merged).includes(key));
  const key =
    optional.find((name) => branches.some((branch) => requiredOf(branch).includes(name))) ??
    optional.find((name) => branches.some((branch) => objectAt(branch, "properties", name)));
  if (key === undefined) return undefined;
  return [narrowed(inner, { properties: { [key]: false } }), narrowed(inner, { required: [key] })];
}

function keysOf(inner: Case, prover: Prover): string[] {
  return declaredKeys(inner).filter((key) => canHold(inner, key, prover));
}

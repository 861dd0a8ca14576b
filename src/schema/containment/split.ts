import { isObject, type Json, type JsonObject, objectAt } from "../../json/value.js";
import { requiredOf } from "../resolve.js";
import { fewValues } from "./apart.js";
import { type Case, casesOf, narrowed } from "./cases.js";
import type { Prover } from "./gap.js";
import { canHold, declaredKeys, schemasOfKey } from "./members.js";

const MOST_PIECES = 32;

/**
 * Cuts an object's case in pieces by a property that `tests` look at: absent or present, or by each of its few values.
 * A union or a condition may cover each piece, though no one branch covers the whole.
 */
export function split(inner: Case, tests: Json[], prover: Prover): Case[] | undefined {
  if (inner.type !== "object") return undefined;
  const branches = tests.filter(isObject).flatMap((test) => casesOf([test]).map(({ merged }) => merged));
  const pieces = (parts: JsonObject[]): Case[] => parts.map((part) => narrowed(inner, part));
  const keys = declaredKeys(inner).filter((key) => canHold(inner, key, prover));
  for (const key of keys) {
    const isNamed = branches.some((branch) => Object.hasOwn(objectAt(branch, "properties") ?? {}, key));
    if (!isNamed || !requiredOf(inner.merged).includes(key)) continue;
    const lists = casesOf(schemasOfKey(inner.parts, key, prover)).map((child) => fewValues(child, prover));
    const values = lists.flatMap((list) => list ?? []);
    if (lists.includes(undefined) || values.length < 2 || values.length > MOST_PIECES) continue;
    return pieces(values.map((value) => ({ properties: { [key]: { enum: [value] } } })));
  }
  const optional = keys.filter((key) => !requiredOf(inner.merged).includes(key));
  const key =
    optional.find((name) => branches.some((branch) => requiredOf(branch).includes(name))) ??
    optional.find((name) => branches.some((branch) => objectAt(branch, "properties", name)));
  return key === undefined ? undefined : pieces([{ properties: { [key]: false } }, { required: [key] }]);
}

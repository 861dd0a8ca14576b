// What an object schema says about each key.
import { entriesOf, type Json, type JsonObject, objectAt, valueAt } from "../../json/value.js";
import { requiredOf } from "../model/resolve.js";
import type { Case } from "./cases.js";
import type { Prover } from "./mismatch.js";

export function declaredKeys({ merged }: Case): string[] {
  return [...new Set([...Object.keys(objectAt(merged, "properties") ?? {}), ...requiredOf(merged)])];
}

export function holdsOtherKeys(inner: Case, { trustsDeclarations }: Prover): boolean {
  return inner.isMap || !trustsDeclarations;
}

export function patternsOf(part: JsonObject): [string, Json][] {
  return entriesOf(objectAt(part, "patternProperties") ?? {});
}

/** The schemas that one part gives a key by its name or by a pattern. */
export function namedSchemas(part: JsonObject, key: string, { accepts }: Prover): Json[] {
  const named = valueAt(part.properties, key);
  const own = named === undefined ? [] : [named];
  if (part.patternProperties === undefined) return own;
  return [...own, ...patternsOf(part).flatMap(([pattern, schema]) => (accepts({ pattern }, key) ? [schema] : []))];
}

export function schemasOfKey(parts: JsonObject[], key: string, prover: Prover): Json[] {
  return parts.flatMap((part) => {
    if (part.propertyNames !== undefined && !prover.accepts(part.propertyNames, key)) return [false];
    const named = namedSchemas(part, key, prover);
    return named.length > 0 || part.additionalProperties === undefined ? named : [part.additionalProperties];
  });
}

export function canHold(inner: Case, key: string, prover: Prover): boolean {
  const isExpected = holdsOtherKeys(inner, prover) || declaredKeys(inner).includes(key);
  return isExpected && !schemasOfKey(inner.parts, key, prover).includes(false);
}

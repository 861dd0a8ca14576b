import { entriesOf, isObject, type Json, type JsonObject, listAt, objectAt, valueAt } from "../../json/value.js";
import { plural } from "../../text/escape.js";
import { sizeRange, take } from "../generate/kind.js";
import { requiredOf } from "../model/resolve.js";
import { showValue } from "../model/violation.js";
import { type Case, casesOf, schemaOf } from "./cases.js";
import { canHold, declaredKeys, holdsOtherKeys, namedSchemas, patternsOf, schemasOfKey } from "./members.js";
import {
  lifted,
  type Mismatch,
  mismatchMaker,
  otherKeysLocation,
  type Prover,
  propertyLocation,
  type TypeRule,
} from "./mismatch.js";

export const objectGaps: TypeRule = (...given) =>
  [presenceGaps, namedKeyGaps, otherKeyGaps, keyNameGaps, sizeGaps].flatMap((rule) => rule(...given));

const presenceGaps: TypeRule = (inner, outer, location, prover) => {
  const required = new Set(requiredOf(inner.merged));
  const absent = (key: string, keyword: string, what: string, present: string[]): Mismatch =>
    mismatchMaker(inner, propertyLocation(location, key), prover)(keyword, what, {
      required: present,
      properties: { [key]: false },
    });
  const mismatches = requiredOf(outer).flatMap((key): Mismatch[] =>
    required.has(key) ? [] : [{ ...absent(key, "required", "absent", []), localValues: () => [{}] }],
  );
  for (const [key, needs] of entriesOf(objectAt(outer, "dependentRequired") ?? {})) {
    if (!canHold(inner, key, prover)) continue;
    const present = new Set<Json>([key, ...required]);
    for (const name of present) {
      for (const part of inner.parts)
        for (const need of listAt(part.dependentRequired, String(name))) present.add(need);
    }
    for (const need of listAt(needs).filter((name) => !present.has(name))) {
      mismatches.push(absent(String(need), "dependentRequired", `absent when ${showValue(key)} is present`, [key]));
    }
  }
  return mismatches;
};

const namedKeyGaps: TypeRule = (inner, outer, location, prover) => {
  const asked = holdsOtherKeys(inner, prover) ? Object.keys(objectAt(outer, "properties") ?? {}) : [];
  return [...new Set([...declaredKeys(inner), ...asked])].flatMap((key) => {
    const named = namedSchemas(outer, key, prover);
    const demands = named.length > 0 ? named : [outer.additionalProperties ?? true];
    const [own, place] = [schemasOfKey(inner.parts, key, prover), propertyLocation(location, key)];
    if (demands.includes(false) && casesOf(own).length > 0) {
      const keyword = named.length > 0 ? "properties" : "undeclared";
      const mismatch = {
        location: place,
        keyword,
        what: "present",
        values: () => prover.generator.examples(allOf(own)),
      };
      return lifted(mismatch, (value) => holding(inner, key, value, prover));
    }
    return demands
      .flatMap((demand) => prover.mismatches(own, demand, place))
      .map((mismatch) => lifted(mismatch, (value) => holding(inner, key, value, prover)));
  });
};

const otherKeyGaps: TypeRule = (inner, outer, location, prover) => {
  if (!holdsOtherKeys(inner, prover)) return [];
  const patterns = patternsOf(outer).map(([pattern]) => pattern);
  const named = [...declaredKeys(inner), ...Object.keys(objectAt(outer, "properties") ?? {})];

  /** For the keys that match `pattern` or, without one, for the keys that match no pattern. */
  function mismatchesFor(demand: Json, pattern?: string): Mismatch[] {
    const own = inner.parts.map((part): Json => {
      const twin = pattern === undefined ? undefined : valueAt(part.patternProperties, pattern);
      const possible = patternsOf(part).filter(([source]) => pattern !== undefined || !patterns.includes(source));
      const rest = part.additionalProperties ?? true;
      return twin ?? (possible.length === 0 ? rest : { anyOf: [rest, ...possible.map(([, schema]) => schema)] });
    });
    const keys = (): Json[] => {
      const matching = pattern === undefined ? patterns.map((each) => ({ not: { pattern: each } })) : [{ pattern }];
      const rules = [...matching, ...inner.parts.map(({ propertyNames }) => propertyNames ?? true)];
      const sources = [...inner.parts.flatMap(patternsOf).map(([source]) => ({ pattern: source })), {}];
      const fresh = { type: "string", not: { enum: named }, allOf: rules, anyOf: sources };
      return take(prover.generator.examples(fresh), 2);
    };
    const place = otherKeysLocation(location);
    const present = { location: place, keyword: "additionalProperties", what: "present" };
    const found =
      demand === false && casesOf(own).length > 0
        ? [{ ...present, values: () => prover.generator.examples(allOf(own)) }]
        : prover.mismatches(own, demand, place);
    return found.map((mismatch) =>
      lifted(mismatch, (value) => keys().flatMap((key) => take(holding(inner, String(key), value, prover), 2))),
    );
  }
  return [
    ...patternsOf(outer).flatMap(([pattern, demand]) => mismatchesFor(demand, pattern)),
    ...mismatchesFor(outer.additionalProperties ?? true),
  ];
};

const keyNameGaps: TypeRule = (inner, { propertyNames }, location, prover) => {
  if (propertyNames === undefined) return [];
  const declared = declaredKeys(inner).filter((key) => canHold(inner, key, prover));
  const others = { type: "string", allOf: inner.parts.map((part) => part.propertyNames ?? true) };
  const names = [{ enum: declared }, ...(holdsOtherKeys(inner, prover) ? [others] : [])];
  return names
    .flatMap((schema) => prover.mismatches([schema], propertyNames, location))
    .map((mismatch) => ({
      ...lifted(mismatch, (key) => prover.generator.examples(schemaOf(inner, { required: [key] }))),
      keyword: "propertyNames",
      what: `an object with a key that is ${mismatch.what}`,
    }));
};

const sizeGaps: TypeRule = (inner, outer, location, prover) => {
  if ((outer.minProperties ?? outer.maxProperties) === undefined) return [];
  const mismatch = mismatchMaker(inner, location, prover);
  const [least, most] = sizeRange(inner.merged, "Properties");
  const [minProperties, maxProperties] = sizeRange(outer, "Properties");
  const mismatches: Mismatch[] = [];
  if (Math.max(least, requiredOf(inner.merged).length) < minProperties) {
    const what = `an object with fewer than ${plural(minProperties, "key")}`;
    mismatches.push(mismatch("minProperties", what, { maxProperties: minProperties - 1 }));
  }
  if (most > maxProperties && (holdsOtherKeys(inner, prover) || declaredKeys(inner).length > maxProperties)) {
    const what = `an object with more than ${plural(maxProperties, "key")}`;
    mismatches.push(mismatch("maxProperties", what, { minProperties: maxProperties + 1 }));
  }
  return mismatches;
};

/** Whether `unevaluatedProperties` in `outer` is sure to find nothing left. */
export function leavesNoKey(inner: Case, outer: JsonObject, prover: Prover): boolean {
  if (holdsOtherKeys(inner, prover)) return false;
  const certain = new Set([outer]);
  for (const part of certain) for (const other of listAt(part.allOf).filter(isObject)) certain.add(other);
  return declaredKeys(inner).every((key) => [...certain].some((part) => namedSchemas(part, key, prover).length > 0));
}

function allOf(schemas: Json[]): Json {
  return schemas.length > 1 ? { allOf: schemas } : (schemas[0] ?? true);
}

function* holding(inner: Case, key: string, value: Json, { generator }: Prover): Iterable<Json> {
  // Try the quick way first: nearly always, one property can be set independently of the others.
  const others = requiredOf(inner.merged).filter((name) => name !== key);
  const entries = others.map((name) => [name, generator.plain(valueAt(inner.merged.properties, name) ?? true)]);
  if (entries.every(([, plain]) => plain !== undefined)) yield Object.fromEntries([...entries, [key, value]]);
  yield* generator.examples(schemaOf(inner, { required: [key], properties: { [key]: { enum: [value] } } }));
}

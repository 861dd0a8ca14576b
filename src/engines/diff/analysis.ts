import { stringifyJson } from "../../base/json/codec.js";
import { jsonEqual } from "../../base/json/equal.js";
import { isObject, type Json, type JsonObject, listAt, setOwn, valueAt } from "../../base/json/value.js";
import { type Comparable, comparable, type Excess, excessesOf } from "../../base/schema/containment/index.js";
import { SchemaError } from "../../base/schema/model/violation.js";
import { pairSubschemas, type SubschemaPair } from "./outline.js";
import { INPUT, type Side } from "./sides.js";

// With only these keywords, properties are independent of each other.
const PLAIN = new Set(["type", "properties", "required", "additionalProperties", "title", "description", "$schema"]);

/**
 * Both schemas without their identical optional properties, which are most of a large one. Those contain no change, and
 * no witness needs them.
 */
function withoutSharedOptions(before: Json, after: Json): [Json, Json] {
  if (!isPlainObject(before) || valueAt(before, "$schema") !== valueAt(after, "$schema")) return [before, after];
  // Dropped parts are in both, so any reference appears in the whole of one schema or the rest of the other.
  const pruned = prune(before, after);
  return refers(before) || refers(pruned[1]) ? [before, after] : pruned;
}

function prune(before: Json, after: Json): [Json, Json] {
  if (!isPlainObject(before) || !isPlainObject(after)) return [before, after];
  const required = new Set([...listAt(before.required), ...listAt(after.required)]);
  const [olds, news]: [JsonObject, JsonObject] = [{}, {}];
  for (const key of new Set([...Object.keys(before.properties), ...Object.keys(after.properties)])) {
    let [old, now] = [valueAt(before.properties, key), valueAt(after.properties, key)];
    if (!required.has(key) && jsonEqual(old, now)) continue;
    if (old !== undefined && now !== undefined) [old, now] = prune(old, now);
    if (old !== undefined) setOwn(olds, key, old);
    if (now !== undefined) setOwn(news, key, now);
  }
  return [
    { ...before, properties: olds },
    { ...after, properties: news },
  ];
}

function isPlainObject(schema: Json): schema is JsonObject & { properties: JsonObject } {
  if (!isObject(schema) || !isObject(schema.properties) || schema.additionalProperties) return false;
  return Object.keys(schema).every((keyword) => PLAIN.has(keyword));
}

function refers(schema: Json): boolean {
  return /"\$(?:ref|dynamicRef|recursiveRef)"/.test(JSON.stringify(schema));
}

/** How two versions of a schema differ, as data. */
export interface Analysis {
  /** Why the schemas could not be compared. */
  fault?: string;
  /** Values that now reach a party that does not expect them. */
  breaking: Excess[];
  /** The differences in the opposite direction, which break nothing. */
  compatible: Excess[];
  /** Properties that only one version declares, unless a breaking change or a type change already covers them. */
  oneSided: SubschemaPair[];
  places: SubschemaPair[];
}

/** Caches its results: when many tools change at once, it is usually through a shared definition. */
export class SchemaAnalyzer {
  readonly #known = new Map<string, Analysis>();

  constructor(private readonly patternMs?: number) {}

  analyse(before: Json, after: Json, side: Side): Analysis {
    const pair = withoutSharedOptions(before, after);
    const key = side.key + stringifyJson(pair);
    const analysis = this.#known.get(key) ?? analyse(...pair, side, this.patternMs);
    this.#known.set(key, analysis);
    return analysis;
  }
}

function analyse(before: Json, after: Json, side: Side, patternMs?: number): Analysis {
  const [old, now] = [prepared(before, side, patternMs), prepared(after, side, patternMs)];
  if (typeof old === "string" || typeof now === "string") {
    const fault = typeof now === "string" ? `the new one is faulty (${now})` : `the old one is faulty (${old})`;
    return { fault, breaking: [], compatible: [], oneSided: [], places: [] };
  }
  const [inner, outer] = side.inner === "before" ? [old, now] : [now, old];
  const breaking = joinAlike(excessesOf(inner, outer, patternMs));
  const places = pairSubschemas(old.normal, now.normal);
  const oneSided = places.filter((place) => place.before.length === 0 || place.after.length === 0);
  const [harmed, declaredOnce] = [pointersOf(breaking), pointersOf(oneSided)];
  const compatible = joinAlike(excessesOf(outer, inner, patternMs)).filter(
    ({ location, witness }) =>
      !declaredOnce.has(location.pointer) && (witness !== undefined || !harmed.has(location.pointer)),
  );
  const retyped = [...pointersOf([...breaking, ...compatible].filter(({ keyword }) => keyword === "type"))];
  const isNews = ({ location: { pointer } }: SubschemaPair): boolean =>
    !harmed.has(pointer) && !retyped.some((parent) => pointer.startsWith(`${parent}/`));
  return { breaking, compatible, oneSided: oneSided.filter(isNews), places };
}

function pointersOf(items: (SubschemaPair | Excess)[]): Set<string> {
  return new Set(items.map(({ location }) => location.pointer));
}

/** The schema ready for comparing, or its faults. */
function prepared(schema: Json, side: Side, patternMs?: number): Comparable | string {
  try {
    const whole = comparable(schema, patternMs);
    const { normal } = whole;
    if (side !== INPUT || !isObject(normal)) return whole;
    // Arguments are always an object, and a tool that declares none takes none.
    const isBare = (normal.properties ?? normal.additionalProperties) === undefined;
    return normal.type && !isBare ? whole : { ...whole, normal: { allOf: [normal, argumentsRule(normal)] } };
  } catch (error) {
    if (error instanceof SchemaError) return error.message;
    throw error;
  }
}

function argumentsRule({ additionalProperties }: JsonObject): JsonObject {
  return additionalProperties === undefined ? { type: "object", properties: {} } : { type: "object" };
}

/** One sentence for all the types that a place gains or loses, and one for a format with its pattern. */
function joinAlike(excesses: Excess[]): Excess[] {
  const joined: Excess[] = [];
  const firstTypes = new Map<string, Excess>();
  const isType = ({ keyword, witness }: Excess): boolean => keyword === "type" && witness !== undefined;
  const unformatted = pointersOf(
    excesses.filter(({ keyword, witness }) => keyword === "format" && witness !== undefined),
  );
  for (const excess of excesses) {
    if (excess.keyword === "pattern" && unformatted.has(excess.location.pointer)) continue;
    const first = isType(excess) && firstTypes.get(excess.location.pointer);
    if (first) first.what = `${first.what.replace(" or ", ", ")} or ${excess.what}`;
    else joined.push(excess);
    if (isType(excess) && !first) firstTypes.set(excess.location.pointer, excess);
  }
  return joined;
}

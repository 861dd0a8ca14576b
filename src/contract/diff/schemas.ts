import { jsonEqual } from "../../json/equal.js";
import { isObject, type Json, type JsonObject } from "../../json/value.js";
import { type Comparable, comparable, type Excess, excessesOf, type Spot } from "../../schema/containment/index.js";
import { SchemaError, showValue } from "../../schema/violation.js";
import { annotationChanges } from "./annotations.js";
import { type Change, sentence } from "./change.js";
import { type Place, pairPlaces } from "./outline.js";
import type { RuleName } from "./rules.js";
import { INPUT, type Side } from "./sides.js";

/** `owner` names the tool, as in `the tool "search"`. */
export function schemaChanges(before: Json, after: Json, side: Side, owner: string, patternMs?: number): Change[] {
  if (jsonEqual(before, after)) return [];
  const pointerOf = ({ pointer }: Spot): string => `/${side.key}${pointer}`;
  const nameOf = ({ name }: Spot): string => `${name ? `${side.part} ${showValue(name)}` : side.whole} of ${owner}`;
  const [old, now] = [prepared(before, side, patternMs), prepared(after, side, patternMs)];
  if (typeof old === "string" || typeof now === "string") {
    const [which, fault] = typeof now === "string" ? ["new", now] : ["old", old];
    const message = `Whether the ${side.key} of ${owner} is compatible cannot be decided: the ${which} one is faulty (${fault}).`;
    return [{ rule: "undecided", message, pointer: `/${side.key}` }];
  }
  const [inner, outer] = side.inner === "before" ? [old, now] : [now, old];
  const [loses, gains] = side.inner === "before" ? ["no longer", "now"] : ["now", "no longer"];

  function harmful({ spot, keyword, what, witness }: Excess): Change {
    const pointer = pointerOf(spot);
    if (witness !== undefined) {
      const rule = keyword === "undeclared" ? side.undeclared : side.broken;
      return { rule, message: sentence(`${nameOf(spot)} can ${loses} be ${what}`), pointer, witness };
    }
    const doubt = keyword === "limit" ? "the schemas are too complex" : `it may ${loses} be ${what}`;
    return {
      rule: "undecided",
      message: `Whether ${nameOf(spot)} is compatible cannot be decided: ${doubt}.`,
      pointer,
    };
  }
  function harmless({ spot, what, witness }: Excess): Change {
    const pointer = pointerOf(spot);
    return witness === undefined
      ? { rule: "schema-changed", message: sentence(`the constraints on ${nameOf(spot)} changed`), pointer }
      : { rule: side.safe, message: sentence(`${nameOf(spot)} can ${gains} be ${what}`), pointer };
  }
  function ofDeclaration({ spot, after: declarations }: Place): Change {
    const [rule, verb]: [RuleName, string] =
      declarations.length > 0 ? ["property-added", "added"] : [side.dropped, "removed"];
    return { rule, message: sentence(`${nameOf(spot)} was ${verb}`), pointer: pointerOf(spot) };
  }

  const harms = joinTypes(excessesOf(inner, outer, patternMs));
  const places = pairPlaces(old.normal, now.normal);
  const oneSided = places.filter(({ before, after }) => before.length === 0 || after.length === 0);
  const told = new Set([...harms, ...oneSided].map(({ spot }) => spot.pointer));
  const benefits = joinTypes(excessesOf(outer, inner, patternMs)).filter(({ spot }) => !told.has(spot.pointer));
  // A property that comes or goes with a whole type, such as an object that became a string, is no news.
  const isExplained = ({ spot }: Place): boolean =>
    harms.some((harm) => harm.spot.pointer === spot.pointer) ||
    [...harms, ...benefits].some((each) => each.keyword === "type" && spot.pointer.startsWith(`${each.spot.pointer}/`));
  return [
    ...harms.map(harmful),
    ...oneSided.filter((place) => !isExplained(place)).map(ofDeclaration),
    ...benefits.map(harmless),
    ...places.flatMap((place) => annotationChanges(place, side, () => nameOf(place.spot), pointerOf(place.spot))),
  ];
}

/** The schema ready for comparing, or its faults. */
function prepared(schema: Json, side: Side, patternMs?: number): Comparable | string {
  try {
    const { normal, accepts } = comparable(schema, patternMs);
    if (side !== INPUT || !isObject(normal)) return { normal, accepts };
    // Arguments are always an object, and a tool that declares none takes none.
    const isBare = (normal.properties ?? normal.additionalProperties) === undefined;
    return { normal: normal.type && !isBare ? normal : { allOf: [normal, argumentsRule(normal)] }, accepts };
  } catch (error) {
    if (error instanceof SchemaError) return error.message;
    throw error;
  }
}

function argumentsRule({ additionalProperties }: JsonObject): JsonObject {
  return additionalProperties === undefined ? { type: "object", properties: {} } : { type: "object" };
}

/** One sentence for all the types that a place gains or loses. */
function joinTypes(excesses: Excess[]): Excess[] {
  const joined: Excess[] = [];
  const isType = ({ keyword, witness }: Excess): boolean => keyword === "type" && witness !== undefined;
  for (const excess of excesses) {
    const first = isType(excess) && joined.find((other) => isType(other) && other.spot.pointer === excess.spot.pointer);
    if (first) first.what += ` or ${excess.what}`;
    else joined.push({ ...excess });
  }
  return joined;
}

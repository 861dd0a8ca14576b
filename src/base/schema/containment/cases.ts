import { isObject, type Json, type JsonObject, jsonType, listAt } from "../../json/value.js";
import { mergeSchemas } from "../model/merge.js";
import { isMap } from "../model/resolve.js";
import { declaredTypes, TYPE_NAMES, type TypeName } from "../model/types.js";

const MOST_CASES = 2000;
const MOST_NESTING = 64;

export class TooComplexError extends Error {}

/** Values of one type that take the same branch of every union. Together, a schema's cases cover all its values. */
export interface Case {
  type: TypeName;
  /** Schemas that must all match. Their unions and conditions are already resolved by the other parts. */
  parts: JsonObject[];
  /** Schemas that must not match. */
  excluded: Json[];
  /** The parts merged. Exact only for bounds, sizes, `enum`, `required` and the names of `properties`. */
  merged: JsonObject;
  /** Whether it allows undeclared keys. */
  isMap: boolean;
}

type Way = Pick<Case, "parts" | "excluded">;

const ANY_WAY: Way = { parts: [], excluded: [] };
const ALL_TYPES = TYPE_NAMES.filter((type) => type !== "integer");

/** The cases of the values that satisfy all of these normal schemas. */
export function casesOf(schemas: Json[]): Case[] {
  const first = schemas[0];
  if (
    schemas.length === 1 &&
    isObject(first) &&
    (first.allOf ?? first.anyOf ?? first.oneOf ?? first.not ?? first.if) === undefined
  ) {
    return byType({ parts: [first], excluded: [] });
  }
  let visits = 0;
  function waysOf(schema: Json, depth: number): Way[] {
    if (!isObject(schema)) return schema === false ? [] : [ANY_WAY];
    if (depth > MOST_NESTING || ++visits > 10 * MOST_CASES) throw new TooComplexError();
    const inner = (child: Json | undefined): Way[] => waysOf(child ?? true, depth + 1);
    const without = (...excluded: Json[]): Way[] => [{ parts: [], excluded }];
    const { allOf, anyOf, oneOf, not, if: condition } = schema;
    let ways: Way[] = [{ parts: [schema], excluded: not === undefined ? [] : [not] }];
    for (const part of listAt(allOf)) ways = both(ways, inner(part));
    if (anyOf) ways = both(ways, listAt(anyOf).flatMap(inner));
    if (Array.isArray(oneOf)) {
      const only = (branch: Json, index: number): Way[] => both(inner(branch), without(...oneOf.toSpliced(index, 1)));
      ways = both(ways, oneOf.flatMap(only));
    }
    if (condition === undefined) return ways;
    return both(ways, [...both(inner(condition), inner(schema.then)), ...both(without(condition), inner(schema.else))]);
  }
  return schemas.reduce<Way[]>((ways, schema) => both(ways, waysOf(schema, 0)), [ANY_WAY]).flatMap(byType);
}

function both(firsts: Way[], seconds: Way[]): Way[] {
  if (firsts[0] === ANY_WAY && firsts.length === 1) return seconds;
  if (firsts.length * seconds.length > MOST_CASES) throw new TooComplexError();
  return firsts.flatMap((a) =>
    seconds.map((b) => ({ parts: [...a.parts, ...b.parts], excluded: [...a.excluded, ...b.excluded] })),
  );
}

function byType({ parts, excluded }: Way): Case[] {
  let merged: JsonObject | undefined = parts[0] ?? {};
  for (const part of parts.slice(1)) merged &&= mergeSchemas(merged, part);
  if (!merged) return [];
  const declared = declaredTypes(merged);
  const listed = Array.isArray(merged.enum) ? merged.enum.map(jsonType) : undefined;
  const types = (declared.length > 0 ? declared : ALL_TYPES).filter(
    (type) => listed?.includes(type === "integer" ? "number" : type) ?? true,
  );
  return types.map((type) => ({ type, parts, excluded, merged, isMap: type === "object" && isMap(merged) }));
}

/** Those of its values that also satisfy `part`, which has no unions. */
export function narrowed(whole: Case, part: JsonObject): Case {
  return { ...whole, parts: [...whole.parts, part], merged: mergeSchemas(whole.merged, part) ?? whole.merged };
}

/** A schema for the values of a case that also satisfy `extras`. Where keywords clash, a generator follows `extras`. */
export function schemaOf({ type, parts, excluded }: Case, ...extras: JsonObject[]): JsonObject {
  const settled = parts.map(
    ({ allOf, anyOf, oneOf, if: condition, unevaluatedItems, unevaluatedProperties, ...own }) => own,
  );
  return { type, allOf: [...extras, ...settled, ...excluded.map((not) => ({ not }))] };
}

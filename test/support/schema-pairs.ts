import Ajv from "ajv/dist/2020.js";
import { expect } from "vitest";
import { Dice } from "../../src/base/schema/generate/dice.js";
import { Analyst } from "../../src/engines/diff/analysis.js";
import { schemaChanges } from "../../src/engines/diff/schemas.js";
import { INPUT, OUTPUT } from "../../src/engines/diff/sides.js";

const KEYS = ["a", "b", "c"];
const SCALARS = [null, true, false, -1, 0, 0.5, 1, 1.5, 2, 3, 4, 6, "", "a", "b", "1", "ab", "aa", "a1", "abc", "abab"];
const PATTERNS = ["^a", "b$", "^[ab]*$", "^a+$", "\\d", "^(ab)+$", "^.{2}$", "^(?!b)"];
const TYPES = ["string", "integer", "number", "boolean", "null"];

/** Every object schema names the same keys, so a value with only those keys holds only declared properties. */
function schemaFrom(dice, depth) {
  const some = (keywords) => Object.fromEntries(Object.entries(keywords).filter(() => dice.chance(0.3)));
  const subset = (items, odds) => items.filter(() => dice.chance(odds));
  const inner = () => schemaFrom(dice, depth - 1);
  const small = () => dice.between(0, 3);
  const leaves = [
    () => ({ type: [...new Set([dice.pick(TYPES), dice.pick(TYPES)])] }),
    () => ({ enum: [...new Set([dice.pick(SCALARS), ...subset(SCALARS, 0.1)])] }),
    () => ({ const: dice.pick(SCALARS) }),
    () => ({ type: "string", ...some({ minLength: small(), maxLength: small() + 2, pattern: dice.pick(PATTERNS) }) }),
    () => ({
      type: dice.pick(["integer", "number"]),
      ...some({
        minimum: small(),
        maximum: small() + 3,
        exclusiveMinimum: small() - 1,
        exclusiveMaximum: small() + 3,
        multipleOf: dice.pick([0.5, 2, 3]),
      }),
    }),
  ];
  const object = () => ({
    type: "object",
    properties: Object.fromEntries(KEYS.map((key) => [key, inner()])),
    required: subset(KEYS, 0.3),
    ...(dice.chance(0.4) &&
      some({
        additionalProperties: false,
        minProperties: small(),
        maxProperties: dice.between(2, 3),
        dependentRequired: { [dice.pick(KEYS)]: [dice.pick(KEYS)] },
        [dice.pick(["anyOf", "oneOf"])]: [{ required: [dice.pick(KEYS)] }, { required: [dice.pick(KEYS)] }],
        if: { properties: { a: dice.pick(leaves)() } },
        [dice.pick(["then", "else"])]: { required: [dice.pick(KEYS)] },
      })),
  });
  const branches = [
    object,
    () => ({ type: "array", items: inner(), ...some({ minItems: small(), maxItems: small(), uniqueItems: true }) }),
    () => ({
      type: "array",
      ...(dice.chance(0.5) ? { contains: inner() } : { prefixItems: [inner()], items: dice.chance(0.5) && inner() }),
    }),
    () => ({
      type: "object",
      additionalProperties: inner(),
      ...some({ patternProperties: { "^a": inner() }, propertyNames: { pattern: dice.pick(PATTERNS) } }),
    }),
    () => ({ [dice.pick(["anyOf", "anyOf", "oneOf", "allOf"])]: [inner(), inner()] }),
    () => ({ ...inner(), not: dice.pick(leaves)() }),
    () => ({ anyOf: [{ type: "array", items: { $ref: "#" } }, dice.pick(leaves)()] }),
  ];
  if (depth === 3) return object();
  return dice.pick(depth <= 0 || dice.chance(0.45) ? leaves : branches)();
}

/** A copy with one keyword dropped, nudged, or taken from a schema of the same type. */
function mutated(schema, dice) {
  const copy = structuredClone(schema);
  const nodes = [copy];
  for (const {
    properties = {},
    items,
    prefixItems = [],
    additionalProperties,
    anyOf = [],
    oneOf = [],
    allOf = [],
    not,
  } of nodes) {
    const children = [
      ...Object.values(properties),
      items,
      ...prefixItems,
      additionalProperties,
      ...anyOf,
      ...oneOf,
      ...allOf,
      not,
    ];
    nodes.push(...children.filter((child) => typeof child === "object"));
  }
  const node = dice.pick(nodes);
  const keyword = dice.pick(
    Object.keys(node).filter((key) => key !== "properties" && (node !== copy || key !== "type")),
  );
  const donor = Array.from({ length: 6 }, () => schemaFrom(dice, 1)).find(({ type }) => type === node.type);
  if (typeof node[keyword] === "number") node[keyword] += node[keyword] > 1 ? dice.pick([-1, 1]) : 1;
  else if (donor && dice.chance(0.5)) Object.assign(node, donor, node.properties && { properties: node.properties });
  else if (Array.isArray(node[keyword]) && node[keyword].length > 1) node[keyword].splice(dice.between(0, 1), 1);
  else delete node[keyword];
  // Beside `prefixItems`, ajv wrongly lets an empty array satisfy `contains`.
  if (node.prefixItems) delete node.contains;
  return copy;
}

/** A value of roughly the right shape, made without the code under test. */
function valueFor(schema, root, dice, depth = 0) {
  if (typeof schema !== "object" || depth > 5 || dice.chance(0.03)) return dice.pick([...SCALARS, [], {}]);
  const inner = (child) => valueFor(child, root, dice, depth + 1);
  const branches = schema.anyOf ?? schema.oneOf ?? schema.allOf;
  if (schema.$ref) return inner(root);
  if (schema.properties || schema.type === "object") {
    const keys = KEYS.filter((key) => schema.required?.includes(key) || dice.chance(0.4));
    return Object.fromEntries(keys.map((key) => [key, inner(schema.properties?.[key] ?? schema.additionalProperties)]));
  }
  if (branches) return inner(dice.pick(branches));
  if (schema.type === "array") {
    return Array.from({ length: dice.between(0, 3) }, (_, index) =>
      inner(schema.prefixItems?.[index] ?? schema.items ?? schema.contains),
    );
  }
  if ("const" in schema) return schema.const;
  const type = schema.type === "integer" ? "number" : schema.type;
  return dice.pick(schema.enum ?? SCALARS.filter((value) => typeof type !== "string" || typeof value === type));
}

/** No generated pair is called safe that has a counterexample, and every witness is one. */
export function expectSoundDiff(pairs: number, seed: string): void {
  const dice = new Dice(seed);
  const ajv = new Ajv({ strict: false, validateSchema: false, code: { optimize: false } });
  const analyst = new Analyst();
  const tally = { breaking: 0, safe: 0, undecided: 0 };
  for (let round = 0; round < pairs; round++) {
    const first = schemaFrom(dice, 3);
    const schemas = [first, dice.chance(0.3) ? mutated(mutated(first, dice), dice) : mutated(first, dice)];
    const [inner, outer] = dice.chance(0.5) ? schemas : schemas.reverse();
    const [acceptsInner, acceptsOuter] = [ajv.compile(inner), ajv.compile(outer)];
    const shows = (value) => acceptsInner(value) && !acceptsOuter(value);
    const changes =
      round % 2 ? schemaChanges(inner, outer, INPUT, "t", analyst) : schemaChanges(outer, inner, OUTPUT, "t", analyst);
    const witnesses = changes.flatMap(({ witness }) => (witness === undefined ? [] : [witness]));
    const verdict =
      witnesses.length > 0 ? "breaking" : changes.some(({ rule }) => rule === "undecided") ? "undecided" : "safe";
    tally[verdict]++;
    const samples = Array.from({ length: verdict === "safe" ? 300 : 0 }, () => valueFor(inner, inner, dice));
    const wrong = [...witnesses.filter((value) => !shows(value)), ...samples.filter(shows)].slice(0, 1);
    expect(wrong, `${verdict}: ${JSON.stringify(inner)} in ${JSON.stringify(outer)}`).toEqual([]);
  }
  // Calling everything undecided would pass the rest.
  expect(tally.breaking).toBeGreaterThan(pairs / 5);
  expect(tally.safe).toBeGreaterThan(pairs / 5);
  expect(tally.undecided).toBeLessThan(pairs / 10);
}

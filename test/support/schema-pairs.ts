import Ajv from "ajv/dist/2020.js";
import { expect } from "vitest";
import { SeededRandom } from "../../src/base/schema/generate/seeded-random.js";
import { SchemaAnalyzer } from "../../src/engines/diff/analysis.js";
import { schemaChanges } from "../../src/engines/diff/schemas.js";
import { INPUT, OUTPUT } from "../../src/engines/diff/sides.js";

const KEYS = ["a", "b", "c"];
const SCALARS = [null, true, false, -1, 0, 0.5, 1, 1.5, 2, 3, 4, 6, "", "a", "b", "1", "ab", "aa", "a1", "abc", "abab"];
const PATTERNS = ["^a", "b$", "^[ab]*$", "^a+$", "\\d", "^(ab)+$", "^.{2}$", "^(?!b)"];
const TYPES = ["string", "integer", "number", "boolean", "null"];

/** Every object schema names the same keys, so a value with only those keys holds only declared properties. */
function schemaFrom(rng, depth) {
  const some = (keywords) => Object.fromEntries(Object.entries(keywords).filter(() => rng.chance(0.3)));
  const subset = (items, odds) => items.filter(() => rng.chance(odds));
  const inner = () => schemaFrom(rng, depth - 1);
  const small = () => rng.between(0, 3);
  const leaves = [
    () => ({ type: [...new Set([rng.pick(TYPES), rng.pick(TYPES)])] }),
    () => ({ enum: [...new Set([rng.pick(SCALARS), ...subset(SCALARS, 0.1)])] }),
    () => ({ const: rng.pick(SCALARS) }),
    () => ({ type: "string", ...some({ minLength: small(), maxLength: small() + 2, pattern: rng.pick(PATTERNS) }) }),
    () => ({
      type: rng.pick(["integer", "number"]),
      ...some({
        minimum: small(),
        maximum: small() + 3,
        exclusiveMinimum: small() - 1,
        exclusiveMaximum: small() + 3,
        multipleOf: rng.pick([0.5, 2, 3]),
      }),
    }),
  ];
  const object = () => ({
    type: "object",
    properties: Object.fromEntries(KEYS.map((key) => [key, inner()])),
    required: subset(KEYS, 0.3),
    ...(rng.chance(0.4) &&
      some({
        additionalProperties: false,
        minProperties: small(),
        maxProperties: rng.between(2, 3),
        dependentRequired: { [rng.pick(KEYS)]: [rng.pick(KEYS)] },
        [rng.pick(["anyOf", "oneOf"])]: [{ required: [rng.pick(KEYS)] }, { required: [rng.pick(KEYS)] }],
        if: { properties: { a: rng.pick(leaves)() } },
        [rng.pick(["then", "else"])]: { required: [rng.pick(KEYS)] },
      })),
  });
  const branches = [
    object,
    () => ({ type: "array", items: inner(), ...some({ minItems: small(), maxItems: small(), uniqueItems: true }) }),
    () => ({
      type: "array",
      ...(rng.chance(0.5) ? { contains: inner() } : { prefixItems: [inner()], items: rng.chance(0.5) && inner() }),
    }),
    () => ({
      type: "object",
      additionalProperties: inner(),
      ...some({ patternProperties: { "^a": inner() }, propertyNames: { pattern: rng.pick(PATTERNS) } }),
    }),
    () => ({ [rng.pick(["anyOf", "anyOf", "oneOf", "allOf"])]: [inner(), inner()] }),
    () => ({ ...inner(), not: rng.pick(leaves)() }),
    () => ({ anyOf: [{ type: "array", items: { $ref: "#" } }, rng.pick(leaves)()] }),
  ];
  if (depth === 3) return object();
  return rng.pick(depth <= 0 || rng.chance(0.45) ? leaves : branches)();
}

/** A copy with one keyword dropped, nudged, or taken from a schema of the same type. */
function mutated(schema, rng) {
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
  const node = rng.pick(nodes);
  const keyword = rng.pick(
    Object.keys(node).filter((key) => key !== "properties" && (node !== copy || key !== "type")),
  );
  const donor = Array.from({ length: 6 }, () => schemaFrom(rng, 1)).find(({ type }) => type === node.type);
  if (typeof node[keyword] === "number") node[keyword] += node[keyword] > 1 ? rng.pick([-1, 1]) : 1;
  else if (donor && rng.chance(0.5)) Object.assign(node, donor, node.properties && { properties: node.properties });
  else if (Array.isArray(node[keyword]) && node[keyword].length > 1) node[keyword].splice(rng.between(0, 1), 1);
  else delete node[keyword];
  // Beside `prefixItems`, ajv wrongly lets an empty array satisfy `contains`.
  if (node.prefixItems) delete node.contains;
  return copy;
}

/** A value of roughly the right shape, made without the code under test. */
function valueFor(schema, root, rng, depth = 0) {
  if (typeof schema !== "object" || depth > 5 || rng.chance(0.03)) return rng.pick([...SCALARS, [], {}]);
  const inner = (child) => valueFor(child, root, rng, depth + 1);
  const branches = schema.anyOf ?? schema.oneOf ?? schema.allOf;
  if (schema.$ref) return inner(root);
  if (schema.properties || schema.type === "object") {
    const keys = KEYS.filter((key) => schema.required?.includes(key) || rng.chance(0.4));
    return Object.fromEntries(keys.map((key) => [key, inner(schema.properties?.[key] ?? schema.additionalProperties)]));
  }
  if (branches) return inner(rng.pick(branches));
  if (schema.type === "array") {
    return Array.from({ length: rng.between(0, 3) }, (_, index) =>
      inner(schema.prefixItems?.[index] ?? schema.items ?? schema.contains),
    );
  }
  if ("const" in schema) return schema.const;
  const type = schema.type === "integer" ? "number" : schema.type;
  return rng.pick(schema.enum ?? SCALARS.filter((value) => typeof type !== "string" || typeof value === type));
}

/** No generated pair is called safe that has a counterexample, and every witness is one. */
export function expectSoundDiff(pairs: number, seed: string): void {
  const rng = new SeededRandom(seed);
  const ajv = new Ajv({ strict: false, validateSchema: false, code: { optimize: false } });
  const analyzer = new SchemaAnalyzer();
  const tally = { breaking: 0, safe: 0, undecided: 0 };
  for (let round = 0; round < pairs; round++) {
    const first = schemaFrom(rng, 3);
    const schemas = [first, rng.chance(0.3) ? mutated(mutated(first, rng), rng) : mutated(first, rng)];
    const [inner, outer] = rng.chance(0.5) ? schemas : schemas.reverse();
    const [acceptsInner, acceptsOuter] = [ajv.compile(inner), ajv.compile(outer)];
    const shows = (value) => acceptsInner(value) && !acceptsOuter(value);
    const changes =
      round % 2
        ? schemaChanges(inner, outer, INPUT, "t", analyzer)
        : schemaChanges(outer, inner, OUTPUT, "t", analyzer);
    const witnesses = changes.flatMap(({ witness }) => (witness === undefined ? [] : [witness]));
    const verdict =
      witnesses.length > 0 ? "breaking" : changes.some(({ rule }) => rule === "undecided") ? "undecided" : "safe";
    tally[verdict]++;
    const samples = Array.from({ length: verdict === "safe" ? 300 : 0 }, () => valueFor(inner, inner, rng));
    const wrong = [...witnesses.filter((value) => !shows(value)), ...samples.filter(shows)].slice(0, 1);
    expect(wrong, `${verdict}: ${JSON.stringify(inner)} in ${JSON.stringify(outer)}`).toEqual([]);
  }
  // Calling everything undecided would pass the rest.
  expect(tally.breaking).toBeGreaterThan(pairs / 5);
  expect(tally.safe).toBeGreaterThan(pairs / 5);
  expect(tally.undecided).toBeLessThan(pairs / 10);
}

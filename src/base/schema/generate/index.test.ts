import Ajv from "ajv/dist/2020.js";
import addFormats from "ajv-formats";
import { describe, expect, test } from "vitest";
import { z } from "zod";
import { parseJson, stringifyJson } from "../../json/codec.js";
import { approximate } from "../../json/value.js";
import { invalidValues, randomValues, shrinkCandidates, validValue, validValues } from "./index.js";

const ajv = addFormats(new Ajv({ strict: false }));
const object = (properties, rest = {}) => ({ type: "object", properties, required: Object.keys(properties), ...rest });
const tree = z.object({
  name: z.string().min(1),
  get children() {
    return z.array(tree).optional();
  },
});
const SCHEMAS = {
  bounds: z.toJSONSchema(
    z.object({ n: z.int().min(3).max(9), x: z.number().gt(0).lt(0.01), m: z.int().multipleOf(7) }),
  ),
  formats: z.toJSONSchema(z.object({ a: z.email(), b: z.url(), c: z.uuid(), d: z.iso.datetime(), e: z.ipv4() })),
  tree: z.toJSONSchema(tree),
  tagged: z.toJSONSchema(
    z.discriminatedUnion("kind", [
      z.object({ kind: z.literal("a"), n: z.number() }),
      z.object({ kind: z.literal("b") }),
    ]),
  ),
  containers: z.toJSONSchema(
    z.object({ t: z.tuple([z.string(), z.int()]), r: z.record(z.string().min(2), z.boolean()) }),
  ),
  patterns: object({
    a: { type: "string", pattern: "^[A-Z]{2}-\\d{3,}$", minLength: 9 },
    b: { type: "string", pattern: "^(?=.*\\d)(?=.*[A-Z]).{8,}$" },
    c: { type: "string", pattern: "^(\\p{Script=Hangul}+)-\\1$" },
  }),
  unique: { type: "array", items: { type: "integer", minimum: 0 }, minItems: 30, uniqueItems: true },
  contains: { type: "array", items: { type: "integer" }, contains: { minimum: 50 } },
  not: { type: "integer", minimum: 0, not: { enum: [0, 1, 2] } },
  overlap: { type: "integer", oneOf: [{ multipleOf: 2 }, { multipleOf: 3 }] },
  allOf: { allOf: [object({ a: { type: "string" } }), object({ a: { minLength: 4 }, b: { const: 1 } })] },
  dependent: { type: "object", properties: { a: {}, b: {} }, dependentRequired: { a: ["b"] }, minProperties: 1 },
  list: { $ref: "#/$defs/a", $defs: { a: { anyOf: [object({ next: { $ref: "#/$defs/a" } }), { type: "null" }] } } },
};

describe.each(Object.entries(SCHEMAS))("%s", (_, schema) => {
  test("an independent validator agrees with every label", () => {
    const judge = ajv.compile(schema);
    const random = randomValues(schema, 1);
    const valid = [validValue(schema), ...validValues(schema).map(({ value }) => value)];
    const invalid = invalidValues(schema);
    expect(valid.length).toBeGreaterThan(2);
    expect(invalid.length).toBeGreaterThan(1);
    for (let round = 0; round < 50; round++) {
      valid.push(random.valid());
      invalid.push(random.invalid());
    }
    // The other validator rounds what a double cannot hold.
    const isPlain = (value) => approximate(value) === value;
    expect(valid.filter((value) => isPlain(value) && !judge(value))).toEqual([]);
    expect(invalid.filter(({ value }) => isPlain(value) && judge(value))).toEqual([]);
  });
});

test("the sweep starts with what the schema suggests, and reaches each edge", () => {
  const properties = {
    n: { type: "integer", minimum: -2, maximum: 5, default: 3 },
    s: { anyOf: [{ type: "string", maxLength: 4 }, { type: "null" }] },
    e: { enum: ["x", "y"] },
  };
  const schema = { type: "object", properties, required: ["n"], additionalProperties: false };
  const values = validValues(schema).map(({ value }) => value);
  expect(values.slice(0, 2)).toEqual([{ n: 3 }, { n: 1 }]);
  const edges = [{ n: -2 }, { n: 5 }, { n: 0 }, { s: "" }, { s: null }, { s: "😀😀😀😀" }, { e: "y" }];
  expect(values).toEqual(expect.arrayContaining(edges.map((edge) => ({ n: 1, ...edge }))));
  expect(new Set(invalidValues(schema).map(({ steps, keyword }) => `${steps} ${keyword}`))).toEqual(
    new Set([
      ...[" type", "n required", "n minimum", "n maximum", "n type", "s maxLength", "s type", "e enum"],
      "unexpected_property additionalProperties",
    ]),
  );
});

test("64-bit bounds keep every digit", () => {
  const schema = parseJson('{"type":"integer","minimum":0,"maximum":18446744073709551615}');
  expect(stringifyJson(validValues(schema))).toContain('"value":18446744073709551615,');
  expect(stringifyJson(invalidValues(schema))).toContain('"value":18446744073709551616,');
});

test.each([{ format: "uri" }, { pattern: "^https?://.+" }, { pattern: "^\\w+@\\w+\\.\\w+$" }])(
  "addresses for %j lead nowhere, even when shrunk",
  (rule) => {
    const schema = { type: "string", ...rule };
    const random = randomValues(schema, 2);
    const values = [...validValues(schema).map(({ value }) => value), ...Array.from({ length: 30 }, random.valid)];
    expect(values.filter((value) => !value.includes(".invalid"))).toEqual([]);
    expect(new Set(values.flatMap(shrinkCandidates))).toEqual(new Set([""]));
  },
);

const suggested = (schema) => JSON.stringify(validValues(schema));

test.each([
  "https://api.example.com/v1",
  "https://a.invalid.example.com",
  "https://a.invalid/?next=example.com",
  "postgres://user:word@db/main",
  "see docs.example.dev for more",
  "git@example.com:a/b.git",
  "someone@example.org",
  "localhost",
  "cache:6379",
  "10.1.2.3",
  "fe80::1",
])("the example or default %s is left out, wherever it stands", (text) => {
  const properties = {
    a: { type: "string", default: text },
    b: { type: "array", items: { type: "string", examples: [text] }, uniqueItems: true, minItems: 2 },
    c: { type: "object", examples: [{ deep: [text] }, { [text]: 1 }] },
  };
  const values = suggested(object(properties, { examples: [{ a: text, b: ["x", "y"], c: {} }] }));
  expect(values).toContain("the plainest value");
  expect(values).not.toContain(text);
});

test("a bare word is left out where the name or the format makes it a host", () => {
  const word = { type: "string", default: "primary" };
  expect(suggested(object({ dbHost: word, a: { ...word, format: "hostname" } }))).not.toContain("primary");
  expect(suggested(object({ table: word }))).toContain("primary");
});

test.each(["notes/README.md", "1.2.3", "12:30", "Hello. Bye.", "https://a.invalid/b"])(
  "the example %s is kept",
  (text) => {
    expect(validValues({ type: "string", examples: [text] })[0].value).toBe(text);
  },
);

test("a pattern for domains gives none that exists", () => {
  const random = randomValues({ type: "string", pattern: "^[a-z]+\\.(com|de|[a-z]{3,})$" }, 1);
  expect(Array.from({ length: 30 }, random.valid).filter((text) => !text.endsWith(".invalid"))).toEqual([]);
});

test.each([
  ["no type", z.any()],
  ["any JSON", z.json()],
])("a parameter of %s gets each type and one level of nesting", (_, v) => {
  const values = validValues(z.toJSONSchema(z.object({ v }))).map(({ value }) => value.v);
  expect(values).toEqual(expect.arrayContaining(["", -1, true, null, [], {}, [null], [[]]]));
  expect(values.length).toBeLessThan(100);
});

test("a map gets unusual keys, if it allows them", () => {
  const keysOf = (rest) =>
    validValues({ type: "object", additionalProperties: { type: "integer" }, ...rest }).flatMap(({ value }) =>
      Object.keys(value),
    );
  expect(keysOf({})).toEqual(expect.arrayContaining(["", "constructor"]));
  expect(keysOf({ propertyNames: { minLength: 1 } })).not.toContain("");
});

test("a seed decides the random values", () => {
  const draw = (seed) => Array.from({ length: 20 }, randomValues(SCHEMAS.tree, seed).valid);
  expect(draw(5)).toEqual(draw(5));
  expect(draw(5)).not.toEqual(draw(6));
});

const doubling = Array.from({ length: 40 }, (_, level) => {
  const next = level === 39 ? {} : { $ref: `#/$defs/${level + 1}` };
  return [level, object({ a: next, b: next })];
});
test.each([
  ["a contradiction", { type: "integer", minimum: 2, maximum: 1 }],
  ["an endless value", object({ next: { $ref: "#" } })],
  ["an endless array", { type: "array", items: { $ref: "#" }, minItems: 2, uniqueItems: true }],
  ["a loop", { allOf: [{ $ref: "#" }] }],
  ["a huge string", { type: "string", minLength: 1e9 }],
  ["a huge match", { type: "string", pattern: "^(a{9999}){9999}$" }],
  ["an explosion", { $ref: "#/$defs/0", $defs: Object.fromEntries(doubling) }],
  ["a faulty schema", { type: "strng" }],
])("%s has no value", (_, schema) => {
  expect(validValue(schema)).toBeUndefined();
  expect(validValues(schema)).toEqual([]);
});

test("shrinking ends at the smallest value that still fails", () => {
  const fails = (value) => value.n >= 137 && value.list?.some((text) => text.includes("😀"));
  let value = { n: 90210.5, other: true, list: ["abc", "xx😀yy", ""] };
  for (let next = value; next; next = shrinkCandidates(value).find(fails)) value = next;
  expect(value).toEqual({ n: 137, list: ["😀"] });
});

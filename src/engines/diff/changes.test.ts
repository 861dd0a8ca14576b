import AjvDraft07 from "ajv";
import Ajv from "ajv/dist/2020.js";
import addFormats from "ajv-formats";
import { describe, expect, test } from "vitest";
import { z } from "zod";
import { diffContracts } from "./diff.js";

const DRAFT_07 = "http://json-schema.org/draft-07/schema#";
const zod = (shape, target = "draft-2020-12") => z.toJSONSchema(z.strictObject(shape), { target, reused: "ref" });
const one = (type) => zod({ a: type });
/** A model as pydantic writes it: open, titled, and required unless there is a default. */
const model = (properties, rest = {}) => ({
  type: "object",
  title: "Model",
  properties: Object.fromEntries(Object.entries(properties).map(([key, schema]) => [key, { ...schema, title: key }])),
  required: Object.keys(properties).filter((key) => !("default" in properties[key])),
  ...rest,
});
const field = (schema, $defs = {}) => model({ a: schema }, { $defs });
const optional = (schema) => ({ anyOf: [schema, { type: "null" }], default: null });
const ref = (name) => ({ $ref: `#/$defs/${name}` });
const [str, int, num] = ["string", "integer", "number"].map((type) => ({ type }));
const list = (items, rest = {}) => ({ type: "array", items, ...rest });
const dict = (additionalProperties) => ({ type: "object", additionalProperties });
const pet = (kind, rest = {}) => model({ kind: { const: kind, type: "string" }, ...rest });
const pets = (...kinds) =>
  field(
    { oneOf: kinds.map(ref), discriminator: { propertyName: "kind" } },
    { cat: pet("cat", { lives: int }), dog: pet("dog", { tricks: list(str) }), fish: pet("fish") },
  );
const tagged = (...shapes) =>
  one(
    z.discriminatedUnion(
      "kind",
      shapes.map((shape) => z.strictObject(shape)),
    ),
  );
const node = (value) => field(ref("Node"), { Node: model({ value, children: { ...list(ref("Node")), default: [] } }) });
const zodNode = (value) => {
  const self = z.strictObject({ value, children: z.array(z.lazy(() => self)).optional() });
  return one(self);
};
const when = (condition, then) => ({ if: condition, then });
const modes = (rest) => model({ mode: { enum: ["a", "b"] }, key: { ...str, default: "" } }, rest);
const needsKey = when({ properties: { mode: { const: "b" } } }, { required: ["key"] });
const pair = (rest) => ({ type: "object", properties: { a: str, b: str }, ...rest });

/** The second schema accepts less than the first, and nothing more. */
const NARROWINGS = {
  "optional becomes required": [one(z.string().optional()), one(z.string())],
  "a default is dropped": [field({ ...int, default: 1 }), field(int)],
  "null is dropped": [one(z.string().nullable()), one(z.string())],
  "Optional is dropped behind a $ref": [
    field(optional(ref("A")), { A: model({ n: int }) }),
    field({ ...ref("A"), default: {} }, { A: model({ n: int }) }),
  ],
  "float becomes int": [field(num), field(int)],
  "an enum loses a value": [one(z.enum(["x", "y", "z"])), one(z.enum(["x", "z"]))],
  "an Enum class loses a value": [
    field(ref("E"), { E: { ...str, enum: ["x", "y"] } }),
    field(ref("E"), { E: { ...str, const: "x" } }),
  ],
  "a string becomes an enum": [one(z.string()), one(z.enum(["a", "b"]))],
  "a maximum falls": [one(z.int().max(100)), one(z.int().max(99))],
  "ge becomes gt": [field({ ...num, minimum: 0 }), field({ ...num, exclusiveMinimum: 0 })],
  "a bound inside Optional": [field(optional(int)), field(optional({ ...int, maximum: 10 }))],
  "a step doubles": [one(z.number().multipleOf(5)), one(z.number().multipleOf(10))],
  "text may not be empty": [one(z.string()), one(z.string().min(1))],
  "a pattern appears": [one(z.string()), one(z.string().regex(/^[a-z]+$/))],
  "a pattern loses one character": [one(z.string().regex(/^[\w.-]+$/)), one(z.string().regex(/^[\w-]+$/))],
  "a pattern gets a shorter repeat": [
    field({ ...str, pattern: "^v\\d{1,4}$" }),
    field({ ...str, pattern: "^v\\d{1,3}$" }),
  ],
  "a string becomes a URL": [one(z.string()), one(z.url())],
  "a string becomes an email": [field(str), field({ ...str, format: "email" })],
  "a list becomes a set": [field(list(str)), field(list(str, { uniqueItems: true }))],
  "a list gets a limit": [one(z.array(z.string())), one(z.array(z.string()).max(20))],
  "a field of an item narrows": [one(z.array(z.object({ n: z.number() }))), one(z.array(z.object({ n: z.int() })))],
  "a tuple slot narrows": [one(z.tuple([z.string(), z.number()])), one(z.tuple([z.string(), z.number().min(0)]))],
  "the values of a dict narrow": [field(dict({ anyOf: [str, int] })), field(dict(str))],
  "the keys of a record narrow": [one(z.record(z.string(), z.int())), one(z.record(z.string().max(8), z.int()))],
  "Any becomes a string": [field({}), field(str)],
  "a union loses a type": [one(z.union([z.string(), z.array(z.string())])), one(z.array(z.string()))],
  "a tagged union loses a model": [pets("cat", "dog", "fish"), pets("dog", "cat")],
  "one branch of a tagged union narrows": [
    tagged({ kind: z.literal("a"), n: z.int() }, { kind: z.literal("b"), n: z.int() }),
    tagged({ kind: z.literal("a"), n: z.int() }, { kind: z.literal("b"), n: z.int().positive() }),
  ],
  "anyOf becomes an overlapping oneOf": [field({ anyOf: [int, num] }), field({ oneOf: [int, num] })],
  "a recursive model narrows": [node(num), node(int)],
  "a recursive zod type narrows": [zodNode(z.string()), zodNode(z.string().max(5))],
  "allOf gains a part": [field({ allOf: [str] }), field({ allOf: [str, { maxLength: 3 }] })],
  "a condition appears": [modes(), modes(needsKey)],
  "a dependency appears": [pair(), pair({ dependentRequired: { a: ["b"] } })],
  "one of two becomes needed": [pair(), pair({ anyOf: [{ required: ["a"] }, { required: ["b"] }] })],
  "not rules out more": [field({ ...str, not: { const: "x" } }), field({ ...str, not: { enum: ["x", "y"] } })],
};

const REFACTORS = {
  "zod to pydantic": [
    zod({
      q: z.string().min(1),
      n: z.int(),
      sort: z.enum(["up", "down"]),
      at: z.strictObject({ x: z.number() }),
      tags: z.record(z.string(), z.string()),
      id: z.uuid(),
      to: z.email(),
    }),
    model(
      {
        q: { ...str, minLength: 1 },
        n: int,
        sort: ref("Sort"),
        at: ref("At"),
        tags: dict(str),
        id: { ...str, format: "uuid" },
        to: { ...str, format: "email" },
      },
      { $defs: { Sort: { ...str, enum: ["down", "up"], title: "Sort" }, At: model({ x: num }) } },
    ),
  ],
  "draft-07 to 2020-12": ["draft-7", "draft-2020-12"].map((target) =>
    zod({ a: z.tuple([z.string(), z.int()], z.null()) }, target),
  ),
  "pydantic 1 to 2": [
    {
      ...model({ a: { allOf: [{ $ref: "#/definitions/A" }] } }),
      definitions: { A: model({ n: int }) },
      $schema: DRAFT_07,
    },
    field(ref("B"), { B: model({ n: int }) }),
  ],
  "null in type and in anyOf": [field({ type: ["string", "null"] }), field({ anyOf: [{ type: "null" }, str] })],
  "OpenAPI's nullable": [field({ ...str, nullable: true }), field({ type: ["string", "null"] })],
  "literals and an enum": [one(z.union([z.literal("x"), z.literal("y")])), one(z.enum(["y", "x"]))],
  "a boolean and its values": [one(z.boolean()), field({ enum: [true, false] })],
  "gt 0 and ge 1": [one(z.int().positive()), field({ ...int, minimum: 1 })],
  "a range and its values": [one(z.int().min(1).max(3)), field({ enum: [1, 2, 3] })],
  inheritance: [model({ a: str, b: int }), { type: "object", allOf: [model({ a: str }), model({ b: int })] }],
  "a tagged union in another order": [pets("cat", "dog"), pets("dog", "cat")],
  "a tag's enum split into branches": [
    field(model({ kind: { enum: ["cat", "dog"] } })),
    field({ oneOf: [pet("cat"), pet("dog")] }),
  ],
  "recursion unrolled once": [
    node(int),
    field(model({ value: int, children: { ...list(ref("Node")), default: [] } }), node(int).$defs),
  ],
  "a pattern respelled": [field({ ...str, pattern: "^\\d+$" }), field({ ...str, pattern: "^[0-9][0-9]*$" })],
  "a length in the pattern": [
    field({ ...str, pattern: "^[a-z]{2,3}$" }),
    field({ ...str, pattern: "^[a-z]*$", minLength: 2, maxLength: 3 }),
  ],
  "a condition as a union": [
    modes(needsKey),
    modes({ anyOf: [{ properties: { mode: { const: "a" } } }, { required: ["key"] }] }),
  ],
  "an object is closed": [model({ a: str }), model({ a: str }, { additionalProperties: false })],
  "no parameters": [{ type: "object" }, zod({})],
};

function diff(key, before, after) {
  const contract = (schema) => ({ contractVersion: 1, tools: [{ name: "t", inputSchema: {}, [key]: schema }] });
  return diffContracts(contract(before), contract(after)).findings;
}
const rulesOf = (findings) => [...new Set(findings.map(({ rule }) => rule.replace("diff/", "")))];
const [modern, draft07] = [Ajv, AjvDraft07].map((Validator) =>
  addFormats(new Validator({ strict: false, validateSchema: false })),
);
const isValid = (schema, value) => (schema.$schema === DRAFT_07 ? draft07 : modern).validate(schema, value);
// A default that comes or goes is told of too, and is not what these cases are about.
const aboutValues = (findings) => findings.filter(({ pointer }) => !pointer.endsWith("/default"));

describe.each(Object.entries(NARROWINGS))("%s", (_, [wide, narrow]) => {
  test.each([
    ["inputSchema", wide, narrow, "input-narrowed"],
    ["outputSchema", narrow, wide, "output-widened"],
  ])("breaks as %s, with a witness", (key, before, after, rule) => {
    const errors = diff(key, before, after).filter(({ level }) => level === "error");
    expect(rulesOf(errors)).toEqual([rule]);
    expect(rulesOf(diff(key, before, after))).not.toContain("undecided");
    for (const { witness } of errors) expect([isValid(wide, witness), isValid(narrow, witness)]).toEqual([true, false]);
  });

  test("is safe the other way round, and is told of", () => {
    for (const findings of [diff("inputSchema", narrow, wide), diff("outputSchema", wide, narrow)]) {
      const levels = aboutValues(findings)
        .filter(({ rule }) => rule !== "diff/output-property-removed")
        .map(({ level }) => level);
      expect([...new Set(levels)]).toEqual(["note"]);
    }
  });
});

test.each(Object.entries(REFACTORS))("%s is no change", (_, [a, b]) => {
  expect([...diff("inputSchema", a, b), ...diff("inputSchema", b, a)]).toEqual([]);
});

test.each([
  ["inputSchema", "a new optional parameter", zod({}), one(z.int().optional()), ["property-added"]],
  ["inputSchema", "a new optional parameter of an open model", model({}), field(optional(int)), ["property-added"]],
  ["inputSchema", "a new required parameter", zod({}), one(z.int()), ["input-narrowed"]],
  ["inputSchema", "a parameter removed from a closed object", one(z.int().optional()), zod({}), ["input-narrowed"]],
  ["inputSchema", "a parameter removed from an open one", field(optional(int)), model({}), ["input-property-ignored"]],
  [
    "inputSchema",
    "a typed key in a dict",
    field(dict(str)),
    field({ ...dict(str), properties: { n: int } }),
    ["input-narrowed"],
  ],
  ["inputSchema", "another default", field({ ...int, default: 1 }), field({ ...int, default: 2 }), ["default-changed"]],
  [
    "inputSchema",
    "a lookahead",
    field({ ...str, pattern: "^a+$" }),
    field({ ...str, pattern: "^(?=a)\\w+$" }),
    ["undecided", "input-widened"],
  ],
  ["inputSchema", "a faulty schema", field(str), field(ref("Gone")), ["undecided"]],
  [
    "inputSchema",
    "a loop of references",
    field(str),
    field(ref("A"), { A: { anyOf: [ref("A"), int] } }),
    ["undecided"],
  ],
  ["outputSchema", "a new field of an open model", model({}), field(int), ["property-added"]],
  ["outputSchema", "a new field of a closed object", zod({}), one(z.int()), ["output-property-unexpected"]],
  ["outputSchema", "a required field removed", field(int), model({}), ["output-widened"]],
  ["outputSchema", "an optional field removed", field(optional(int)), model({}), ["output-property-removed"]],
  ["outputSchema", "no schema any more", field(int), undefined, ["output-schema-removed"]],
])("%s: %s", (key, _, before, after, rules) => {
  expect(rulesOf(diff(key, before, after))).toEqual(rules);
});

test("a finding names the place, and its witness is a whole call", () => {
  const schema = (n) => zod({ q: z.string(), filters: z.array(z.strictObject({ on: z.boolean(), n })).optional() });
  expect(diff("inputSchema", schema(z.int()), schema(z.int().max(50)))).toMatchObject([
    {
      tool: "t",
      pointer: "/inputSchema/properties/filters/items/properties/n",
      message: 'The argument "filters[].n" of the tool "t" can no longer be more than 50.',
      witness: { q: "a", filters: [{ on: false, n: 51 }] },
    },
  ]);
});

const breaking = (before, after) =>
  diff("inputSchema", before, after)
    .filter(({ level }) => level !== "note")
    .map(({ message }) => message.replace(' of the tool "t"', ""));
const range = z.number().min(0).max(10);
const flat = one(z.strictObject({ kind: z.enum(["cat", "dog"]), name: z.string().optional() }));
const kinds = (name) =>
  tagged({ kind: z.literal("cat"), name: z.string().optional() }, { kind: z.literal("dog"), name });

test.each([
  ["ranges that together cover one", one(range), one(z.union([range.max(5), range.gt(5)])), []],
  [
    "ranges that leave a number out",
    one(range),
    one(z.union([range.lt(5), range.gt(5)])),
    ['The argument "a" can no longer be 5.'],
  ],
  ["a pattern spelt as an enum", field({ ...str, pattern: "^(a\\.|b)$" }), field({ enum: ["a.", "b"] }), []],
  [
    "a pattern with more than the enum",
    field({ ...str, pattern: "^(a.|b)$" }),
    field({ enum: ["a.", "b"] }),
    ['The argument "a" can no longer be a string other than "a.", "b".'],
  ],
  ["one tag that needs more", flat, kinds(z.string()), ['The argument "a.name" can no longer be absent.']],
  [
    "a format with its pattern",
    one(z.string()),
    one(z.email()),
    ['The argument "a" can no longer be text that is not in the format email.'],
  ],
  [
    "several types",
    field({ type: ["string", "number", "boolean", "null"] }),
    field(str),
    ['The argument "a" can no longer be a number, a boolean or null.'],
  ],
])("the message is true and said once: %s", (_, before, after, messages) => {
  expect(breaking(before, after)).toEqual(messages);
});

test("a long pattern is cut in a message", () => {
  const [message] = breaking(one(z.iso.datetime({ offset: true })), one(z.iso.datetime()));
  expect(message).toMatch(/does not match \/.{60}…\/\.$/);
});

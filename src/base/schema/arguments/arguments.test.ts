import { expect, test } from "vitest";
import { stringifyJson } from "../../json/codec.js";
import { buildArguments } from "./arguments.js";

const [string, integer, nothing] = [{ type: "string" }, { type: "integer" }, { type: "null" }];
const object = (properties, rest = {}) => ({ type: "object", properties, ...rest });
const list = (items) => ({ type: "array", items });
const $defs = {
  id: integer,
  node: object({ n: integer, next: { $ref: "#/$defs/node" } }),
  loop: { $ref: "#/$defs/loop" },
};

function build(schema, words, base?) {
  const { arguments: built, warnings } = buildArguments(words.split(" "), schema, base);
  return [stringifyJson(built), ...warnings];
}

test.each([
  [string, "a=007", '"007"'],
  [string, "a=true", '"true"'],
  [string, "a=", '""'],
  [string, "a=b:=c", '"b:=c"'],
  [string, 'a:={"n":1.0,"s":"2\\"3"}', '{"n":1.0,"s":"2\\"3"}'],
  [string, "a:=null", "null"],
  [integer, "a=9007199254740993", "9007199254740993"],
  [{ type: "number" }, "a=1.50", "1.50"],
  [{ type: "boolean" }, "a=false", "false"],
  [{ enum: [1, "2", null] }, "a=1", "1"],
  [{ enum: [2, "2"] }, "a=2", '"2"'],
  [{ type: ["string", "null"], enum: ["x", null] }, "a=null", "null"],
  [{ anyOf: [integer, nothing] }, "a=null", "null"],
  [{ type: ["string", "null"] }, "a=null", '"null"'],
  [{ oneOf: [{ const: "auto" }, integer] }, "a=5", "5"],
  [{ allOf: [{ type: ["string", "number"] }, { $ref: "#/$defs/id" }] }, "a=5", "5"],
  [list(integer), "a=[1,2]", "[1,2]"],
  [list({ $ref: "#/$defs/id" }), "a=1 a=2", "[1,2]"],
  [list(string), "a=1", '["1"]'],
  [{ prefixItems: [string, integer] }, "a=1 a=2", '["1",2]'],
  [{ $ref: "#/$defs/node" }, "a.next.next.n=1", '{"next":{"next":{"n":1}}}'],
  [{ $ref: "#/$defs/node" }, 'a.n=2 a={"n":1,"x":0}', '{"n":2,"x":0}'],
  [{ $ref: "#/$defs/loop" }, "a=1", '"1"'],
  [object({ "b.c": integer, b: object({}) }), "a.b.c=1", '{"b.c":1}'],
  [{ additionalProperties: integer }, "a.x.y=1", '{"x.y":1}'],
  [{ patternProperties: { "^n": integer } }, "a.n1=1", '{"n1":1}'],
  [{ type: "object" }, "a.__proto__.constructor=1", '{"__proto__":{"constructor":"1"}}'],
  [{}, "a=1", '"1"'],
  [{}, "a=[1]", "[1]"],
  [{}, "a={x", '"{x"'],
  [
    { oneOf: [object({ kind: { const: "s" }, v: string }), object({ kind: { const: "i" }, v: integer })] },
    "a.v=1 a.kind=i",
    '{"v":1,"kind":"i"}',
  ],
])("%j turns %s into %s", (a, words, json) => {
  expect(build(object({ a }, { $defs }), words)).toEqual([`{"a":${json}}`]);
});

test.each([
  [integer, "a=1.5", '"1.5"', "an integer"],
  [integer, "a=", '""', "an integer"],
  [{ type: "boolean" }, "a=yes", '"yes"', "true or false"],
  [{ type: "integer", enum: [1, 2] }, "a=3", "3", "one of 1, 2"],
  [list(integer), "a=x", '["x"]', "an integer"],
  [list(string), "a=[x,y]", '"[x,y]"', "a JSON array"],
])("%j sends %s with a warning", (a, words, json, expected) => {
  expect(build(object({ a }), words)).toEqual([`{"a":${json}}`, `"a" expects ${expected}; sending ${json} as typed.`]);
});

test("an undeclared key is a string, with a warning if there is a schema", () => {
  expect(build(object({ count: integer }), "cuont=[1]")).toEqual([
    '{"cuont":"[1]"}',
    'The schema declares no argument "cuont"; sending it anyway. Did you mean "count"?',
  ]);
  expect(build(undefined, "a=1 b.c=[1]")).toEqual(['{"a":"1","b":{"c":"[1]"}}']);
});

test("words are laid over the base, which stays as it was, and no default is filled in", () => {
  const base = { a: { x: 1, y: 2 }, b: null };
  const schema = object({ a: object({ y: integer }), c: { default: 1 } });
  expect(build(schema, "a.y=3", base)).toEqual(['{"a":{"x":1,"y":3},"b":null}']);
  expect(base).toEqual({ a: { x: 1, y: 2 }, b: null });
});

test("an array of itself ends", () => {
  expect(build(object({ a: list({ $ref: "#/properties/a" }) }), "a=1")[1]).toContain("expects a JSON array");
});

test.each([
  ["a", "not of the form key=value"],
  ["=1", "not of the form key=value"],
  ["a=1 a=2", "is given 2 times"],
  ["a:={x}", "is not JSON"],
  ["b=1 b.c=2", "both as a value and as an object"],
])("%s is a usage problem", (words, text) => {
  expect(() => build(object({ a: integer }), words)).toThrow(
    expect.objectContaining({ code: "usage", message: expect.stringContaining(text) }),
  );
});

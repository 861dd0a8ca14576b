import { describe, expect, test } from "vitest";
import { parseJson } from "../json/codec.js";
import { ExactNumber } from "../json/exact-number.js";
import { formatSteps } from "../json/steps.js";
import { checkSchema, compileValidator, misspeltKeywords, SchemaError } from "./validate.js";

const DRAFT_04 = "http://json-schema.org/draft-04/schema#";
const DRAFT_07 = "http://json-schema.org/draft-07/schema#";
const exact = (text) => new ExactNumber(text);
const lines = (violations) => violations.map(({ steps, message }) => `${formatSteps(steps)}: ${message}`);
const judge = async (schema, value) => lines((await compileValidator(schema))(value));
const tagged = (kind, rest) => ({ type: "object", properties: { kind: { const: kind }, ...rest } });

describe("compileValidator", () => {
  test.each([
    [{ type: "number" }, "x", '$: expected number, got string "x"'],
    [{ required: ["id"] }, {}, '$: the required property "id" is missing'],
    [{ prefixItems: [{}], items: false }, [1, 2], "$: the array has too many items"],
    [false, 1, "$: the schema allows no value here"],
    [{ maximum: 0 }, 1, "$: expected at most 0, got 1"],
    [{ minimum: 0 }, -1, "$: expected at least 0, got -1"],
    [{ maxLength: 1 }, "😀😀", "$: expected at most 1 character, got 2"],
    [{ enum: ["a", 1] }, "1", '$: expected one of "a", 1, got "1"'],
    [{ additionalProperties: false }, { _id: 1 }, '$._id: the property "_id" is not allowed'],
    [{ anyOf: [{ type: "string" }, { type: "null" }] }, 1, "$: expected string or null, got number 1"],
    [{ oneOf: [{}, {}] }, 1, '$: expected one "oneOf" alternative to match, but 0 and 1 do'],
    [{ not: { deprecated: true } }, 1, '$: the value matches the schema that "not" forbids'],
    [{ uniqueItems: true }, [1, exact("1.0")], "$: expected unique items, but items 0 and 1 are both 1.0"],
    [{ $schema: DRAFT_04, minimum: 1, exclusiveMinimum: true }, 1, "$: expected more than 1, got 1"],
    [{ $schema: DRAFT_07, items: [{ type: "null" }] }, [1], "$[0]: expected null, got number 1"],
    [{ $ref: "#/components/a", components: { a: { type: "null" } } }, 1, "$: expected null, got number 1"],
    [
      { oneOf: [tagged("a"), tagged("b", { n: { type: "integer" } })] },
      { kind: "b", n: 1.5 },
      "$.n: expected integer, got number 1.5",
    ],
    [
      { anyOf: [{ properties: { a: { type: "string" } } }, {}], unevaluatedProperties: false },
      { a: 1 },
      '$.a: the property "a" is not allowed',
    ],
    [
      { additionalProperties: { items: { additionalProperties: { type: "null" } } } },
      { "a/~b": [{ 0: true }] },
      '$["a/~b"][0]["0"]: expected null, got boolean true',
    ],
  ])("%j refuses %j", async (schema, value, line) => {
    expect(await judge(schema, value)).toEqual([line]);
  });

  test.each([
    [{ format: "email" }, "no"],
    [{ type: "integer" }, exact("1.0")],
    [{ prefixItems: [{ type: "null" }] }, { 0: 1, length: 1 }],
    [{ multipleOf: 0.1 }, 0.3],
    [{ multipleOf: 8 }, exact("1e999999999")],
    [{ enum: [{ a: 1, b: 2 }] }, { b: 2, a: 1 }],
    [{ required: ["a"], additionalProperties: false }, exact("9007199254740993")],
    [{ pattern: "^\\p{L}\\_\\-[\\w-]$" }, "é_--"],
    [{ patternProperties: { "^[\\w-.]+$": true }, additionalProperties: false }, { "a.b": 1 }],
    [{ $schema: DRAFT_07, $ref: "#/definitions/a", type: "null", definitions: { a: {} } }, 1],
  ])("%j accepts %j", async (schema, value) => {
    expect(await judge(schema, value)).toEqual([]);
  });

  test.each([
    ['{"const":9007199254740993}', "9007199254740993", "9007199254740992"],
    ['{"enum":[[9007199254740993]]}', "[9007199254740993]", "[9007199254740992]"],
    ['{"maximum":9223372036854775807}', "9223372036854775807", "9223372036854775808"],
    ['{"minimum":-9223372036854775808}', "-9223372036854775808", "-9223372036854775809"],
    ['{"multipleOf":2}', "9007199254740994", "9007199254740993"],
    ['{"type":"integer"}', "1e400", "9007199254740993.5"],
    ['{"uniqueItems":true}', "[9007199254740993,9007199254740992]", "[9007199254740993,9007199254740993]"],
    ['{"properties":{"__proto__":{"type":"null"}}}', '{"constructor":1}', '{"__proto__":1}'],
    ['{"required":["constructor"]}', '{"constructor":1}', "{}"],
  ])("%s tells %s from %s", async (schema, good, bad) => {
    expect(await judge(parseJson(schema), parseJson(good))).toEqual([]);
    expect(await judge(parseJson(schema), parseJson(bad))).toHaveLength(1);
  });

  test("caches by schema object and changes neither schema nor value", async () => {
    const schema = { $id: "urn:a", items: { $ref: "#/$defs/a" }, $defs: { a: { properties: { b: { default: 1 } } } } };
    const [before, value] = [structuredClone(schema), [{}]];
    const validate = await compileValidator(schema);
    expect(validate(value)).toEqual([]);
    expect([schema, value]).toEqual([before, [{}]]);
    expect(await compileValidator(schema)).toBe(validate);
  });

  test("bounds a runaway pattern and a loop of references", async () => {
    const runaway = await compileValidator({ pattern: "^(a+)+$" }, { patternMs: 20 });
    expect(() => runaway(`${"a".repeat(80)}!`)).toThrow(
      expect.objectContaining({ data: expect.objectContaining({ help: expect.stringContaining("patternMs=N") }) }),
    );
    const loop = await compileValidator({ allOf: [{ $ref: "#" }] });
    expect(() => loop(1)).toThrow(expect.objectContaining({ code: "limit" }));
  });
});

test.each([
  [{ type: "strng" }, '$.type: "strng" is not a type; did you mean "string"?'],
  [{ required: "a" }, '$.required: expected an array of distinct property names, got string "a"'],
  [{ properties: { a: "string" } }, '$.properties.a: expected a schema, got string "string"'],
  [{ pattern: "(" }, '$.pattern: "(" is not a regular expression (unterminated group)'],
  [{ patternProperties: { "(": {} } }, "is not a regular expression"],
  [{ pattern: "\\Aa\\Z" }, "is not a regular expression (invalid escape)"],
  [{ items: [{}] }, 'written with "prefixItems"'],
  [{ minLength: -1 }, "expected an integer of 0 or more"],
  [{ $schema: "http://json-schema.org/draft-03/schema#" }, "is not supported"],
  [{ not: { $ref: "#/$defs/constructor" }, $defs: {} }, "leads to nothing"],
  [{ $ref: "https://example.invalid/a.json" }, "is never fetched"],
  [{ $ref: "#/components/a", components: { a: { minimum: "1" } } }, "$.components.a.minimum: expected a number"],
  [null, "$: expected a schema, got null"],
])("%j cannot judge", async (schema, text) => {
  const violations = checkSchema(schema);
  expect(lines(violations)).toEqual([expect.stringContaining(text)]);
  const error = await compileValidator(schema).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(SchemaError);
  expect(error.violations).toEqual(violations);
});

test("misspeltKeywords looks at subschemas, and not at property names, data or extensions", () => {
  const schema = {
    requird: ["a"],
    properties: { requird: { items: { min_length: 1 } } },
    const: { typ: 1 },
    nullable: true,
    example: 1,
    "x-type": 1,
  };
  expect(lines(misspeltKeywords(schema))).toEqual([
    '$.requird: "requird" is not a keyword; did you mean "required"?',
    '$.properties.requird.items.min_length: "min_length" is not a keyword; did you mean "minLength"?',
  ]);
});

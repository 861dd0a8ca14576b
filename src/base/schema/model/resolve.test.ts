import { expect, test } from "vitest";
import { alternativesOf, propertiesOf, requiredOf } from "./resolve.js";

const flatten = (schema) => alternativesOf(schema, schema);

test("allOf is merged into each branch, and impossible branches are dropped", () => {
  const anyOf = [{ type: "integer", minimum: 5 }, { type: "string" }, { minimum: 0 }];
  expect(flatten({ allOf: [{ type: "number", minimum: 1 }], anyOf })).toEqual([
    { type: ["integer"], minimum: 5 },
    { type: "number", minimum: 1 },
  ]);
});

test("properties and required are gathered through references", () => {
  const base = { $anchor: "base", properties: { a: { type: "string" } }, required: ["a"] };
  const [merged] = flatten({ $ref: "#base", required: ["b"], $defs: { base } });
  expect(requiredOf(merged)).toEqual(["b", "a"]);
  expect(Object.fromEntries(propertiesOf(merged))).toEqual({ a: { type: "string" }, b: true });
});

test("unions that multiply are cut off", () => {
  const allOf = Array.from({ length: 40 }, () => ({ anyOf: [{ minimum: 1 }, { maximum: 9 }] }));
  expect(flatten({ allOf })).toHaveLength(256);
});

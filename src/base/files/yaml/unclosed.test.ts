import { expect, test } from "vitest";
import { parseYaml } from "./yaml.js";

function faultOf(text: string): string {
  try {
    parseYaml(text, "a.yaml");
  } catch ({ data: { location, message } }) {
    return `${location.line}:${location.column} ${message.replace("The file is not valid YAML: ", "")}`;
  }
  return "valid";
}

test.each([
  ['a: "x\nb: 1\n', '1:4 this "'],
  ['a: 1\r\nb: "x\r\nc: "y"\r\n', '2:4 this "'],
  ["a: it's\nb:\n  c: 'it''s\n  d: 1\n", "3:6 this '"],
  ['t:\n  - id: "x\n      tool: "y"\n', '2:9 this "'],
  ['a: |\n  say "hi\n  { or\nb: "x\\"\nc: ""', '4:4 this "'],
  ['- "x\n- "y"\n', '1:3 this "'],
  ['a: &name "x', '1:10 this "'],
  ['a: { x: "1 }\nb: 2', '1:9 this "'],
  ['{"a":"x,\n "b": 1}', '1:6 this "'],
  ["a: { x: '}' # }\n\n# c\nb: { y: [2] }\n", "1:4 this {"],
  ["a: { x: 1\n  b: 2\n", "1:4 this {"],
  ["t:\n  - a: [1,\n      2\n    b: 2\n", "2:8 this ["],
  ["t: [\n  { a: 1,\n  { b: 2 }\n ]\n", "2:3 this {"],
  ["a: { x: [1 }\nb: 1", "1:9 this ["],
  ["a: {", "1:4 this {"],
])("what is left open is shown where it opens: %j", (text, expected) => {
  expect(faultOf(text)).toBe(`${expected} is never closed.`);
});

test.each([
  "a: [\n  1,\n2]\n",
  'a: "two\nlines"\n',
  "a:\n  - b: it's [x\n   c: 1",
  "a:\n  - b: 1\n   c: don't [x",
  "a: Note: [this",
])("bad indentation is still called that: %j", (text) => {
  expect(faultOf(text)).toContain("indentation");
});

import { expect, test } from "vitest";
import { parseJsonDocument } from "./json-document.js";

test.for([
  ['{\n  "a": 1,\n}', 3, "Remove the comma"],
  ['{\n  // why\n  "a": 1\n}', 2, "no comments"],
  ["{\n  'a': 1\n}", 2, "double quotes"],
  ['{\n  "a": 1\n  "b": 2\n}', 3, "A comma or a colon is missing"],
  ['{\n  "a": [1', 2, "ends too early"],
] as const)("%j is refused with its line and cause", ([text, line, cause]) => {
  const data = expect.objectContaining({
    help: expect.stringContaining(cause),
    location: expect.objectContaining({ line }),
  });
  expect(() => parseJsonDocument(text, "a.json")).toThrow(expect.objectContaining({ data }));
});

import { expect, test } from "vitest";
import { jsonFormatOf, looksLikeJsonSuite } from "./recognise.js";

test("JSON with a comment on top goes to its own reader, and YAML does not", () => {
  expect(jsonFormatOf('// nightly\n{"scenarios": []}')).toBe("probe");
  expect(jsonFormatOf('/* nightly */ {"cases": []}')).toBe("breakbench");
  expect(jsonFormatOf('# nightly\n"cases": []')).toBeUndefined();
});

test("our apiVersion in a YAML comment is no sign of a suite", () => {
  expect(looksLikeJsonSuite("# apiVersion: mcp-workbench.dev/v0alpha1\nname: ci\n")).toBe(false);
  expect(looksLikeJsonSuite('{ apiVersion: "mcp-workbench.dev/v0alpha1",')).toBe(true);
});

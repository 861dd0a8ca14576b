import { expect, test } from "vitest";
import { jsonFormatOf } from "./recognise.js";

test("JSON with a comment on top goes to its own reader, and YAML does not", () => {
  expect(jsonFormatOf('// nightly\n{"scenarios": []}')).toBe("probe");
  expect(jsonFormatOf('/* nightly */ {"cases": []}')).toBe("breakbench");
  expect(jsonFormatOf('# nightly\n"cases": []')).toBeUndefined();
});

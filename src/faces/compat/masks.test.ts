import { expect, test } from "vitest";
import { Redactor } from "../../base/secrets/redact.js";
import { BREAKBENCH_MASKS } from "./breakbench/masks.js";
import { PROBE_MASKS } from "./probe/masks.js";

test.each([BREAKBENCH_MASKS, PROBE_MASKS])("each secret of a list in text becomes $mask", (profile) => {
  const masked = (text: string) => new Redactor(true, profile).text(text);
  expect(masked('{"tokens": [\n "a]b",\n "c\\"d"\n], "tags": ["x"]}')).toBe(
    `{"tokens": [\n "${profile.mask}",\n "${profile.mask}"\n], "tags": ["x"]}`,
  );
  expect(masked("{'old_passwords': ['one']}")).toBe(`{'old_passwords': ['${profile.mask}']}`);
  expect(masked('{"tokens": [1, 2], "required": ["token"]}')).toBe('{"tokens": [1, 2], "required": ["token"]}');
});

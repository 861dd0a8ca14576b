import { symlinkSync } from "node:fs";
import { expect, test } from "vitest";
import { scratch } from "../../../test/support/scratch.js";
import { anyPathUnder, pathUnder } from "./path-under.js";

test("a file is under the root even if one of the two is named through a link", () => {
  const { path } = scratch({ "real/tests/a.yaml": "", "outside.yaml": "" });
  symlinkSync(path("real"), path("link"), "junction");
  expect(anyPathUnder(path("link"), path("real/tests/a.yaml"))).toBe("tests/a.yaml");
  expect(anyPathUnder(path("real"), path("link/tests/a.yaml"))).toBe("tests/a.yaml");
  expect(anyPathUnder(path("link"), path("outside.yaml"))).toBeUndefined();
});

test("only a step up leaves the root, and not a name that starts with dots", () => {
  const found = ["a", "a/..b/c", "a/../b", "ab"].map((file) => pathUnder("a", file));
  expect(found).toEqual(["", "..b/c", undefined, undefined]);
});

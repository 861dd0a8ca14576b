import { symlinkSync } from "node:fs";
import { expect, test } from "vitest";
import { scratch } from "../../test/support/scratch.js";
import { pathUnder } from "./alerts.js";

test("a file is under the root even if one of the two is named through a link", () => {
  const { path } = scratch({ "real/tests/a.yaml": "", "outside.yaml": "" });
  symlinkSync(path("real"), path("link"), "junction");
  expect(pathUnder(path("link"), path("real/tests/a.yaml"))).toBe("tests/a.yaml");
  expect(pathUnder(path("real"), path("link/tests/a.yaml"))).toBe("tests/a.yaml");
  expect(pathUnder(path("link"), path("outside.yaml"))).toBeUndefined();
});

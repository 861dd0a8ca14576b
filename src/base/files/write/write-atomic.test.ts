import { statSync, symlinkSync } from "node:fs";
import { expect, test } from "vitest";
import { scratch } from "../../../../test/support/scratch.js";
import { writeAtomic } from "./write-atomic.js";

test("a draft that is already there gets neither the content nor a say in the mode", () => {
  const { path, read } = scratch({ elsewhere: "untouched" });
  symlinkSync(path("elsewhere"), path(`.tokens.${process.pid}.tmp`));
  writeAtomic(path("tokens"), "private", 0o600);
  expect([read("tokens"), read("elsewhere")]).toEqual(["private", "untouched"]);
  expect(statSync(path("tokens")).mode & 0o777).toBe(0o600);
});

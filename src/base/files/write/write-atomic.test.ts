import { statSync } from "node:fs";
import { expect, test } from "vitest";
import { needPosix, symlink } from "../../../../test/support/platform.js";
import { scratch } from "../../../../test/support/scratch.js";
import { writeAtomic } from "./write-atomic.js";

test("a draft that is already there gets neither the content nor a say in the mode", (context) => {
  const { path, read } = scratch({ elsewhere: "untouched" });
  symlink(context, path("elsewhere"), path(`.tokens.${process.pid}.tmp`));
  writeAtomic(path("tokens"), "private", 0o600);
  expect([read("tokens"), read("elsewhere")]).toEqual(["private", "untouched"]);
  needPosix(context, "modes");
  expect(statSync(path("tokens")).mode & 0o777).toBe(0o600);
});

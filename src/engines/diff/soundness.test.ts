import { test } from "vitest";
import { expectSoundDiff } from "../../../test/support/schema-pairs.js";

test("no pair is called safe that has a counterexample, and every witness is one", () => {
  expectSoundDiff(50, "short");
});

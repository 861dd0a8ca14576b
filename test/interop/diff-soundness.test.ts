import { test } from "vitest";
import { expectSoundDiff } from "../support/schema-pairs.js";

test("no pair is called safe that has a counterexample, and every witness is one", () => {
  expectSoundDiff(Number(process.env.DIFF_PAIRS ?? 1000), process.env.DIFF_SEED ?? "soundness");
}, 600_000);

import { expect, test } from "vitest";
import { matchesPattern } from "./pattern.js";
import { takeStep, untimed } from "./untimed.js";

test("without the timer, a pattern is never run, but an earlier answer is used", () => {
  const ask = () => ["aa", "ab"].map((text) => matchesPattern("^a+$", text));
  expect(untimed(ask)).toBeUndefined();
  expect(ask()).toEqual([true, false]);
  expect(untimed(ask)).toEqual([true, false]);
  expect(untimed(() => matchesPattern("^b+$", "aa"))).toBeUndefined();
});

test("without the timer, endless work is given up, and later work is not", () => {
  const steps = (count) => {
    for (let step = 0; step < count; step++) takeStep();
    return "done";
  };
  expect(untimed(() => steps(Infinity))).toBeUndefined();
  expect([untimed(() => steps(10)), steps(10_000)]).toEqual(["done", "done"]);
});

import { expect, test } from "vitest";
import { readSettings } from "./settings.js";

test.for([
  ["250ms", 250],
  ["1.5s", 1500],
  ["1m30s", 90_000],
  ["7", 7000],
  ["0", 0],
  ["0s", 0],
  ["-1s", 0],
  ["", 5000],
  ["1.5", 5000],
  ["5 s", 5000],
] as const)("a sync timeout of %j is %i ms", ([text, milliseconds]) => {
  expect(readSettings({ WORKBENCH_CONTEXT_SYNC_TIMEOUT: text }).syncTimeoutMs).toBe(milliseconds);
});

test("only a plain no leaves the agent unconfined", () => {
  const isConfined = (text?: string) => readSettings({ WORKBENCH_CONFINE: text }).isConfined;
  expect([undefined, "", "0", "False", "1", "ture"].map(isConfined)).toEqual([false, false, false, false, true, true]);
});

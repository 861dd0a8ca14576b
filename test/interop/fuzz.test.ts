// Every planted bug, and every tool of the demo server. Each crash costs many restarts, so the main tests take a sample.
import { expect, test } from "vitest";
import { fuzz as fuzzInProcess } from "../../src/faces/library/index.js";
import { BUGS, check, LONG } from "../fuzz/planted.js";
import { DEMO } from "../support/demo.js";

test("finds, shrinks, reproduces and saves the crashes", { timeout: LONG }, async () => {
  const faults = await check(BUGS.slice(0, 4));
  expect(faults[1].count).toBeGreaterThan(1);
  expect(faults[2].message).toContain("invalid arguments");
  expect(faults[3].message).toContain("After answering");
});

test("finds, shrinks, reproduces and saves the wrong answers", { timeout: LONG }, async () => {
  const faults = await check(BUGS.slice(5));
  expect(faults.at(-1).message).toContain("It depends on state");
  expect(faults.at(-1).evidence).toContainEqual({ label: "earlier calls", text: 'bug_after_close {"action":"close"}' });
});

test("the library reports progress, and nothing on the demo server", async () => {
  const events = [];
  const report = await fuzzInProcess(
    { command: process.execPath, args: [DEMO] },
    {
      allowTools: ["*"],
      seed: 1,
      calls: 80,
      fixedPairs: ["delayMs=0", "intervalMs=0", "steps=2"],
      fixtures: {
        roots: [{ uri: "file:///project" }],
        sampling: { content: { type: "text", text: "Short." } },
        elicitation: { action: "accept", content: { name: "Tester" } },
      },
      onEvent: (event) => events.push(event),
    },
  );
  expect(report).toMatchObject({ passed: 11, total: 11, findings: [] });
  // The calls after the tools that write notes come on top of the 80.
  const first = events.find(({ type, testId }) => type === "progress" && testId === "get_weather");
  expect([first.done, first.total > 80, first.total <= 241]).toEqual([0, true, true]);
});

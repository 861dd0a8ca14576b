import { expect, onTestFinished, test, vi } from "vitest";
import { runCheck } from "../src/engines/check/run-check.js";
import { scratch } from "./support/scratch.js";

test.for(["lint", "diff"] as const)("%s hears an interruption in the middle of its tools", async (name) => {
  const tools = ["a", "b", "c"].map((name) => ({ name, inputSchema: { type: "object" } }));
  const file = scratch().write("contract.json", JSON.stringify({ contractVersion: 1, tools }));
  // Each tool seems to take a second, whatever the machine.
  let now = 0;
  const clock = vi.spyOn(performance, "now").mockImplementation(() => (now += 1000));
  onTestFinished(() => clock.mockRestore());
  const given = { snapshot: file, before: file, signal: AbortSignal.abort() };
  await expect(runCheck(name, given, { config: {} })).rejects.toMatchObject({ code: "cancelled" });
});

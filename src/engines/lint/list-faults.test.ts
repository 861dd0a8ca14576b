import { expect, test } from "vitest";
import { selectHosts } from "./hosts.js";
import { markStoppedHosts } from "./list-faults.js";

function stoppedBy(method: string) {
  const row = { tool: "echo", tokens: 1, verdicts: {} };
  const message = `In the result of ${method}, /ttlMs is missing.`;
  const finding = { rule: "caching/hints-present", level: "error" as const, message, count: 1 };
  markStoppedHosts([row], selectHosts(["claude", "codex"]), [], [finding]);
  return Object.keys(row.verdicts);
}

test("a fault in the newest revision's tool list stops only the hosts that may speak it", () => {
  expect([stoppedBy("tools/list"), stoppedBy("server/discover")]).toEqual([["claude"], []]);
});

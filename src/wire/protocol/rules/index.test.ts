import { expect, test } from "vitest";
import { appliesTo, RULE_IDS, RULES, ruleFor } from "./index.js";

test("every rule holds somewhere, and every demand of the specification cites its clause", () => {
  for (const id of RULE_IDS) {
    const { revisions, transports, advice, statement, help } = RULES[id];
    expect(id).toMatch(/^[a-z]+\/[a-z\d-]+$/);
    expect(revisions.length * transports.length, id).toBeGreaterThan(0);
    expect(`${statement}\n${help}`, id).toMatch(/^[A-Z].*\.\n[A-Z].*\.$/);
    if (!advice) for (const revision of revisions) expect(ruleFor(id, revision).url, id).toContain("https://");
  }
});

test.for([
  ["tools/name-format", "2025-11-25", "sse", true],
  ["tools/name-format", "2025-06-18", "stdio", false],
  ["lifecycle/ping", "2024-10-07", "stdio", true],
  ["lifecycle/ping", "2026-07-28", "stdio", false],
  ["http/stream-ends", "2025-11-25", "sse", false],
  ["http/redirect", "2025-11-25", "sse", true],
] as const)("%s in %s on %s applies: %s", ([id, revision, transport, expected]) => {
  expect(appliesTo(id, revision, transport)).toBe(expected);
});

test.for([
  ["progress/increasing", "2026-07-28", "/2026-07-28/basic/patterns/progress#progress-flow"],
  ["progress/increasing", "2025-06-18", "/2025-06-18/basic/utilities/progress#progress-flow"],
  ["stdio/stdout-only-messages", "2024-10-07", "/2024-11-05/basic/transports#stdio"],
  ["jsonrpc/parse-error", "2024-11-05", "/2024-11-05/basic/messages#responses"],
  ["tools/list-shape", "2025-03-26", "/schema/2025-03-26/schema.ts"],
  ["lifecycle/ping", "2026-07-28", "/2025-11-25/basic/utilities/ping#behavior-requirements"],
] as const)("%s in %s cites %s", ([id, revision, ending]) => {
  expect(ruleFor(id, revision).url?.slice(-ending.length)).toBe(ending);
});

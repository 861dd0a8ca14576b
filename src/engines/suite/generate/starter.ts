import type { Target } from "../../../wire/target/target.js";
import { TO_FILL } from "./sample-arguments.js";
import type { TestDraft } from "./tool-test.js";
import { writeSuite } from "./write-suite.js";

const ANY_SERVER: TestDraft[] = [
  { id: "alive", description: "The server answers", act: { method: "ping" }, assert: [] },
  { id: "lists-tools", act: { method: "tools/list" }, assert: [{ kind: "notEmpty", path: "$.tools" }] },
];

const SUCCEEDS = { kind: "executionError", equals: false };

const DEMO_CALL: TestDraft = {
  id: "weather-in-seoul",
  act: { method: "tools/call", tool: "get_weather", args: { city: "Seoul" } },
  assert: [
    SUCCEEDS,
    { kind: "equals", path: "$.structuredContent.city", value: "Seoul" },
    { kind: "outputSchemaValid", equals: true },
  ],
};

const OWN_CALL: TestDraft = {
  id: "first-call",
  skipReason: "Name one of your tools and its arguments, then remove skip.",
  act: { method: "tools/call", tool: TO_FILL, args: {} },
  assert: [SUCCEEDS, { kind: "contains", path: "$.content[0].text", value: TO_FILL }],
};

/** A small suite to edit, written without starting anything. With no target it tests the demo server. */
export function starterSuite(
  target: Target | undefined,
  file: string,
  serverName?: string,
): ReturnType<typeof writeSuite> {
  const introduction = target ? [] : ['This tests the demo server. Put your own under "server".'];
  const tests = [...ANY_SERVER, target ? OWN_CALL : DEMO_CALL];
  return writeSuite({ introduction, target: target ?? { command: "mcp-workbench-demo" }, serverName, tests, file });
}

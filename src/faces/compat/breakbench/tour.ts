import { parseJsonDocument } from "../../../base/files/json-document.js";
import { type JsonObject, valueAt } from "../../../base/json/value.js";
import { type BreakbenchConfig, readBreakbenchConfig } from "../../../engines/suite/compat/breakbench/config.js";
import type { CaseOutcome } from "../../../engines/suite/compat/breakbench/outcome.js";
import { renderJson } from "../../../services/reporters/json.js";
import type { Shell } from "../program.js";
import { DRIFT_KINDS } from "./drift.js";
import type { Receipt } from "./receipt.js";

const SECRET = "made-up-door-code-4417";

const CASES: Record<"healthy" | "faulty", [id: string, tool: string, given: JsonObject, outcome: CaseOutcome][]> = {
  healthy: [
    ["echo", "echo", { message: "hello" }, "PASS"],
    ["add", "add", { a: 19, b: 23 }, "PASS"],
  ],
  faulty: [
    ["invalid-input", "add", { a: "nineteen", b: 23 }, "INPUT_VALIDATION_FAILED"],
    ["timeout", "hang", {}, "CALL_TIMEOUT"],
    ["timeout-recovery", "repeat", { message: "still here" }, "PASS"],
    ["tool-error", "refuse", {}, "TOOL_RESULT_ERROR"],
    ["annotation-is-not-authorization", "trap", {}, "SAFE_SKIP_NOT_ALLOWLISTED"],
    ["trap-was-not-called", "count_trap_calls", {}, "PASS"],
    ["redaction", "repeat", { message: `the code is ${SECRET}` }, "PASS"],
    ["schema-mismatch", "add", { a: 19, b: 23 }, "SDK_OUTPUT_SCHEMA_REJECTED"],
  ],
};

export function tourConfig(name: keyof typeof CASES, { redactor }: Shell): BreakbenchConfig {
  const config = {
    server: { command: "mcp-workbench-demo", args: ["--tour", name] },
    allow_tools: CASES[name].map(([, tool]) => tool).filter((tool) => tool !== "trap"),
    // Generous, so that a busy machine shows the same faults and no others.
    limits: { initialization_timeout_seconds: 30, discovery_timeout_seconds: 30 },
    redaction: { extra_values: [SECRET] },
    cases: CASES[name].map(([id, tool, given]) => ({
      id,
      tool,
      arguments: given,
      timeout_seconds: tool === "hang" ? 0.3 : 30,
    })),
  };
  return readBreakbenchConfig(parseJsonDocument(renderJson(config), `demo:${name}`), { redactor });
}

/** What the two runs should have shown, and did not. */
export function missedIn(healthy: Receipt, faulty: Receipt): string[] {
  const cases = new Map([...healthy.cases, ...faulty.cases].map((each) => [each.id, each]));
  const expected = [...CASES.healthy, ...CASES.faulty];
  return [
    ...expected.flatMap(([id, , , outcome]) => (cases.get(id)?.outcome === outcome ? [] : id)),
    ...DRIFT_KINDS.filter((kind) => !faulty.drift.some((each) => each.kind === kind)),
    ...(valueAt(cases.get("trap-was-not-called")?.structured_content, "calls") === 0 ? [] : ["no call of trap"]),
    ...(renderJson(faulty).includes(SECRET) ? ["a masked secret"] : []),
  ];
}

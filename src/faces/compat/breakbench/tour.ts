import { join } from "node:path";
import { parseJsonDocument } from "../../../base/files/json-document.js";
import { FileGuard } from "../../../base/files/write/guard.js";
import { type JsonObject, valueAt } from "../../../base/json/value.js";
import { Problem } from "../../../base/report/problem.js";
import { MASK } from "../../../base/secrets/redact.js";
import { readBreakbenchConfig } from "../../../engines/suite/compat/breakbench/config.js";
import type { CaseOutcome } from "../../../engines/suite/compat/breakbench/outcome.js";
import { renderJson } from "../../../services/reporters/json.js";
import { readBaseline, renderBaseline } from "./baseline.js";
import { DRIFT_KINDS } from "./drift.js";
import { type Receipt, receiptOf } from "./receipt.js";
import { type ConfigRun, type ConfigRunOptions, runConfig } from "./run-config.js";

const SECRET = "made-up-door-code-4417";

const CASES = {
  healthy: [
    { id: "echo", tool: "echo", arguments: { message: "hello" } },
    { id: "add", tool: "add", arguments: { a: 19, b: 23 } },
  ],
  faulty: [
    { id: "invalid-input", tool: "add", arguments: { a: "nineteen", b: 23 } },
    { id: "timeout", tool: "hang", arguments: {}, timeout_seconds: 0.3 },
    { id: "timeout-recovery", tool: "repeat", arguments: { message: "still here" } },
    { id: "tool-error", tool: "refuse", arguments: {} },
    { id: "annotation-is-not-authorization", tool: "trap", arguments: {} },
    { id: "trap-was-not-called", tool: "count_trap_calls", arguments: {} },
    { id: "redaction", tool: "repeat", arguments: { message: `the code is ${SECRET}` } },
    { id: "schema-mismatch", tool: "add", arguments: { a: 19, b: 23 } },
  ],
};

type ServerName = keyof typeof CASES;

export interface TourRun {
  configRun: ConfigRun;
  receipt: Receipt;
}

export type DemoCheckName =
  | "healthy"
  | "invalidInput"
  | "timeout"
  | "toolError"
  | "rejectedOutput"
  | "annotation"
  | "redaction"
  | "drift"
  | "conformance";

/** One thing that the tour is there to show, and what really happened. */
export interface DemoCheck {
  name: DemoCheckName;
  wasSeen: boolean;
  seen: string;
}

type Reports = { json: string; html: string };

/** Runs a healthy and then a faulty bundled server, writes the reports that `render` makes, and checks what they show. */
export async function runTour(
  folder: string,
  options: ConfigRunOptions,
  jsonKind: "json" | "breakbenchReceipt",
  render: (run: TourRun) => Reports | Promise<Reports>,
): Promise<{ runs: TourRun[]; checks: DemoCheck[] }> {
  const files = new FileGuard();
  const writersOf = (name: ServerName): Record<keyof Reports, (text: string) => void> => ({
    json: files.claim(join(folder, `${name}.json`), jsonKind),
    html: files.claim(join(folder, `${name}.html`), "html"),
  });
  const writers = { healthy: writersOf("healthy"), faulty: writersOf("faulty") };
  const baseline = join(folder, "baseline.json");
  const writeBaseline = files.claim(baseline, "breakbenchBaseline");
  const written: string[] = [];
  const visit = async (name: ServerName, baseline?: ConfigRunOptions["baseline"]): Promise<TourRun> => {
    const config = readBreakbenchConfig(parseJsonDocument(renderJson(configFor(name)), `demo:${name}`), options);
    const configRun = await runConfig(config, { ...options, baseline });
    if (options.signal?.aborted) throw new Problem({ code: "cancelled", message: "The demo was interrupted." });
    if (configRun.failure) throw new Problem(configRun.failure.problem);
    const run = { configRun, receipt: receiptOf(config, configRun, options.redactor) };
    const { json, html } = await render(run);
    writers[name].json(json);
    writers[name].html(html);
    written.push(json, html);
    return run;
  };
  const healthy = await visit("healthy");
  writeBaseline(renderBaseline(healthy.configRun.tools));
  const faulty = await visit("faulty", readBaseline(baseline));
  return { runs: [healthy, faulty], checks: checksOf(healthy, faulty, written) };
}

function configFor(name: ServerName): JsonObject {
  return {
    server: { command: "mcp-workbench-demo", args: ["--tour", name] },
    allow_tools: [...new Set(CASES[name].map(({ tool }) => tool))].filter((tool) => tool !== "trap"),
    // Generous, so that a busy machine shows the same faults and no others.
    limits: { initialization_timeout_seconds: 30, discovery_timeout_seconds: 30, default_timeout_seconds: 30 },
    redaction: { extra_values: [SECRET] },
    cases: CASES[name],
  };
}

function checksOf(healthy: TourRun, faulty: TourRun, written: string[]): DemoCheck[] {
  const { drift, stderr } = faulty.receipt;
  const cases = new Map([...healthy.receipt.cases, ...faulty.receipt.cases].map((each) => [each.id, each]));
  const ended = (name: DemoCheckName, outcomes: Record<string, CaseOutcome>, alsoHolds = true): DemoCheck => {
    const found = Object.keys(outcomes).map((id) => ({ id, outcome: "missing", detail: "", ...cases.get(id) }));
    const texts = found.map(({ id, outcome, detail }) => `${id}: ${outcome}${outcome === "PASS" ? "" : `, ${detail}`}`);
    return {
      name,
      wasSeen: alsoHolds && found.every(({ id, outcome }) => outcome === outcomes[id]),
      seen: texts.join("\n"),
    };
  };
  const trapCalls = valueAt(cases.get("trap-was-not-called")?.structured_content, "calls");
  const redacted = cases.get("redaction");
  const places = [JSON.stringify(redacted?.arguments), JSON.stringify(redacted?.content), stderr];
  const isMasked = places.every((text) => text?.includes(MASK)) && !written.some((text) => text.includes(SECRET));
  const violations = faulty.configRun.report.findings.filter(({ level }) => level === "error");
  return [
    ended("healthy", { echo: "PASS", add: "PASS" }, healthy.configRun.report.findings.length === 0),
    ended("invalidInput", { "invalid-input": "INPUT_VALIDATION_FAILED" }),
    ended("timeout", { timeout: "CALL_TIMEOUT", "timeout-recovery": "PASS" }),
    ended("toolError", { "tool-error": "TOOL_RESULT_ERROR" }),
    ended("rejectedOutput", { "schema-mismatch": "SDK_OUTPUT_SCHEMA_REJECTED" }),
    ended(
      "annotation",
      { "annotation-is-not-authorization": "SAFE_SKIP_NOT_ALLOWLISTED", "trap-was-not-called": "PASS" },
      trapCalls === 0,
    ),
    { ...ended("redaction", { redaction: "PASS" }, isMasked), seen: `redaction: ${places[0]}` },
    {
      name: "drift",
      wasSeen: DRIFT_KINDS.every((kind) => drift.some((each) => each.kind === kind)),
      seen: drift.map(({ kind, tool }) => `${tool}: ${kind}`).join("\n"),
    },
    {
      name: "conformance",
      wasSeen: violations.some(({ rule }) => rule.startsWith("stdio/")),
      seen: violations.map(({ rule, message }) => `${rule}: ${message}`).join("\n"),
    },
  ];
}

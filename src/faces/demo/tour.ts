import { Problem } from "../../base/report/problem.js";
import { isSuccess, joinReports, type Report } from "../../base/report/report.js";
import { masked } from "../../base/secrets/boundary.js";
import { MASK, Redactor } from "../../base/secrets/redact.js";
import type { Messages } from "../../base/text/messages.js";
import type { Contract } from "../../engines/contract/contract.js";
import { toolContractOf } from "../../engines/contract/take.js";
import { diffContracts } from "../../engines/diff/diff.js";
import { parseSuite } from "../../engines/suite/load.js";
import { API_VERSION } from "../../engines/suite/model.js";
import { runSuites } from "../../engines/suite/run/run-suites.js";

const SECRET = "made-up-door-code-4417";

const TESTS = {
  healthy: `
  - { id: echo, act: { method: tools/call, tool: echo, args: { message: hello } } }
  - { id: add, act: { method: tools/call, tool: add, args: { a: 19, b: 23 } } }`,
  faulty: `
  - { id: invalid-input, act: { method: tools/call, tool: add, args: { a: nineteen, b: 23 } } }
  - { id: timeout, timeout: 300, act: { method: tools/call, tool: hang } }
  - { id: timeout-recovery, act: { method: tools/call, tool: repeat, args: { message: still here } } }
  - { id: tool-error, act: { method: tools/call, tool: refuse } }
  - { id: annotation-is-not-authorization, act: { method: tools/call, tool: trap } }
  - id: trap-was-not-called
    act: { method: tools/call, tool: count_trap_calls }
    assert: [{ kind: equals, path: $.structuredContent.calls, value: 0 }]
  - { id: redaction, act: { method: tools/call, tool: repeat, args: { message: the code is ${SECRET} } } }
  - id: schema-mismatch
    act: { method: tools/call, tool: add, args: { a: 19, b: 23 } }
    assert: [{ kind: outputSchemaValid, equals: true }]`,
};

type Tour = { healthy: Report; faulty: Report; baseline: Contract };
type CheckName = keyof Messages["demo"]["checks"];

/** One thing that the demo is meant to show, and what actually happened. */
type TourCheck = { name: CheckName; wasSeen: boolean; seen: string };

/** Runs a suite on a healthy bundled server and on its faulty next release, and compares their contracts. */
export async function runTour(signal: AbortSignal): Promise<Tour> {
  // Its own, since masking is on show even under --show-secrets.
  const redactor = new Redactor();
  const visit = async (name: keyof typeof TESTS): Promise<[Report, Contract]> => {
    const text = `apiVersion: ${API_VERSION}
server: { transport: stdio, command: mcp-workbench-demo, args: [--tour, ${name}] }
allowTools: [echo, add, hang, repeat, refuse, count_trap_calls]
checkArguments: true
redact: [${SECRET}]
tests:${TESTS[name]}`;
    let contract: Contract | undefined;
    const report = await runSuites([parseSuite(text, `demo:${name}`, { redactor })], {
      redactor,
      signal,
      frames: true,
      async beforeClosing(connection) {
        contract = await toolContractOf(connection);
      },
    });
    if (signal.aborted) throw new Problem({ code: "cancelled", message: "The demo was interrupted." });
    if (contract) return [masked(report, redactor), contract];
    throw new Problem(report.tests[0]?.problem ?? { code: "internal", message: "The demo's server did not start." });
  };
  const [healthy, baseline] = await visit("healthy");
  const [faulty, next] = await visit("faulty");
  const drift = diffContracts(baseline, next, { names: { before: "healthy", after: "faulty" } });
  return { healthy, faulty: joinReports([faulty, drift]), baseline };
}

export function checkTour({ healthy, faulty }: Tour): TourCheck[] {
  const tests = new Map([...healthy.tests, ...faulty.tests].map((test) => [test.testId, test]));
  /** An ending is the code of a test's problem, or else its status. */
  const ended = (name: CheckName, endings: Record<string, string>, alsoHolds = true): TourCheck => {
    const all = Object.keys(endings).map((id) => {
      const { status, problem, error, skipReason, assertionResults } = tests.get(id) ?? {};
      const said = error ?? skipReason ?? assertionResults?.find(({ passed }) => !passed)?.message ?? status;
      return { holds: (problem?.code ?? status) === endings[id], text: `${id}: ${said}` };
    });
    const seen = all.map(({ text }) => text).join("\n");
    return { name, wasSeen: alsoHolds && all.every(({ holds }) => holds), seen };
  };
  const found = (name: CheckName, ...rules: string[]): TourCheck => {
    const all = rules.map((rule) => faulty.findings.find((finding) => finding.rule === rule));
    const seen = all.flatMap((finding) => (finding ? `${finding.rule}: ${finding.message}` : [])).join("\n");
    return { name, wasSeen: all.every(Boolean), seen };
  };
  const echoed = JSON.stringify(tests.get("redaction")?.rawResult ?? null);
  return [
    ended("healthy", { echo: "passed", add: "passed" }, isSuccess(healthy)),
    ended("invalidInput", { "invalid-input": "not-sent" }),
    ended("timeout", { timeout: "timeout", "timeout-recovery": "passed" }),
    ended("toolError", { "tool-error": "failed" }),
    ended("rejectedOutput", { "schema-mismatch": "failed" }),
    ended("annotation", { "annotation-is-not-authorization": "skipped", "trap-was-not-called": "passed" }),
    { name: "redaction", wasSeen: echoed.includes(MASK) && !JSON.stringify(faulty).includes(SECRET), seen: echoed },
    found("drift", "diff/added", "diff/removed", "diff/renamed", "diff/input-narrowed"),
    found("conformance", "stdio/stdout-only-messages"),
  ];
}

import type { Location } from "../../../base/report/problem.js";
import { isFailure, type Report, type TestResult } from "../../../base/report/report.js";
import type { Suite } from "../../../engines/suite/model.js";
import { explainWithStderr, explanationText } from "../../../services/reporters/common/explain.js";

const LONGEST_PART = 2000;

/** A test in the terms of mcp-probe's reports. */
export interface Scenario {
  name: string;
  status: "PASS" | "FAIL" | "SKIP";
  /** Why it failed or was skipped. */
  reason?: string;
  /** Notes on a pass that may not mean what its author thinks. */
  notes: string[];
  location?: Location;
}

/** `hasFile` is false for a pack, whose lines nobody can look up. */
export function scenariosOf(report: Report, suite: Suite, hasFile: boolean): Scenario[] {
  const names = new Map(suite.tests.map(({ id, writtenId }) => [id, writtenId]));
  return report.tests.map((test) => {
    const name = names.get(test.testId) ?? test.testId;
    const notes = test.assertionResults.flatMap(({ passed, message }) => (passed && message ? message : []));
    const location = hasFile ? (explainWithStderr(test)[0]?.location ?? test.location) : undefined;
    if (isFailure(test)) return { name, status: "FAIL", reason: errorOf(name, test, hasFile), notes, location };
    return { name, status: test.status === "skipped" ? "SKIP" : "PASS", reason: test.skipReason, notes, location };
  });
}

export function countOf(scenarios: Scenario[], status: Scenario["status"]): number {
  return scenarios.filter((scenario) => scenario.status === status).length;
}

function errorOf(name: string, test: TestResult, hasFile: boolean): string {
  const texts = explainWithStderr(test).map((each) => {
    // The message or the diff says it, and the whole result may be long.
    const brief = { ...each, expected: undefined, actual: undefined, location: hasFile ? each.location : undefined };
    return explanationText({ ...brief, help: inOwnTerms(each.help) }, LONGEST_PART);
  });
  return `scenario "${name}"${test.step ? ` step ${test.step}` : ""}: ${[...new Set(texts)].join("\n")}`;
}

/** mcp-probe asks for no progress, and has no assertion kinds. */
export function inOwnTerms(help: string | undefined): string | undefined {
  return help
    ?.replace(", or have the server report progress", "")
    .replace("Assert it with executionError: true.", 'Expect it with "result": {"isError": true}.');
}

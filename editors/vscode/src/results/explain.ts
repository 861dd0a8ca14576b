import type { ProblemData } from "../../../../src/report/problem.js";
import { failsRun, type Report } from "../../../../src/report/report.js";
import { type Explanation, explainFinding, explanationText } from "../../../../src/reporters/explain.js";
import { explainLowCoverage } from "../../../../src/reporters/summary.js";
import { problemsOf } from "./outcome.js";

export function explainProblem(problem: ProblemData | undefined): Explanation[] {
  return problemsOf(problem).map(({ code, evidence = [], others: _, ...rest }) => ({ name: code, evidence, ...rest }));
}

/** What fails a run although no test failed. */
export function explainRun(report: Report): Explanation[] {
  const findings = report.findings.filter((finding) => failsRun(finding, report));
  return [...findings.map(explainFinding), ...explainLowCoverage(report)];
}

/** Without the place, which the editor shows by pointing at it. */
export function describe(explanation: Explanation, longestPart?: number): string {
  return explanationText({ ...explanation, location: undefined }, longestPart);
}

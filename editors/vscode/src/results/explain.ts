import type { ProblemData } from "../../../../src/report/problem.js";
import { failingFindings, type Report } from "../../../../src/report/report.js";
import { type Explanation, explainFinding, explanationText } from "../../../../src/reporters/explain.js";

/** What fails a run although no test failed. */
export function explainRun(report: Report): Explanation[] {
  return failingFindings(report).map(explainFinding);
}

/** Without the place, which the editor shows by pointing at it. */
export function describe(explanation: Explanation, longestPart?: number): string {
  return explanationText({ ...explanation, location: undefined }, longestPart);
}

/** For a notification. */
export function briefly({ message, help }: ProblemData): string {
  return help ? `${message} ${help}` : message;
}

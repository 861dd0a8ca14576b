// What goes in the Problems panel.
import type { Level } from "../../../../src/base/report/finding.js";
import { failsRun, type Report } from "../../../../src/base/report/report.js";
import type { Messages } from "../../../../src/base/text/messages.js";
import {
  type Explanation,
  explainFinding,
  explainProblem,
  explainWithStderr,
} from "../../../../src/services/reporters/common/explain.js";
import { overviewOf } from "../../../../src/services/reporters/common/overview.js";
import type { Outcome } from "./outcome.js";

export interface Remark {
  level: Level;
  explanation: Explanation;
  testId?: string;
  /** A rule's id or a test's, shown beside the message. */
  code?: string;
}

/** What the terminal lists. What it folds into a line, such as an inherited finding, is not for the author to fix. */
export function ofCheck({ report, problem }: Outcome, messages: Messages): Remark[] {
  if (!report) return errors(explainProblem(problem));
  return overviewOf(report, messages).items.map((item) => ({
    level: item.fails ? "error" : item.level,
    explanation: item,
    code: item.name,
  }));
}

export function ofSuite(outcome: Outcome | undefined): Remark[] {
  if (outcome?.report) return ofReport(outcome.report);
  // Errors in the file come from validating it, so they disappear once it is fixed.
  return outcome?.problem.code === "file" ? [] : errors(explainProblem(outcome?.problem));
}

function ofReport(report: Report): Remark[] {
  const ofTests = report.tests.flatMap((test) =>
    explainWithStderr(test).map(
      (explanation): Remark => ({
        level: explanation.assertion ? "warning" : "error",
        explanation,
        testId: test.testId,
      }),
    ),
  );
  // A fault in the traffic fails nothing without --strict, and must not look as if it did.
  const ofFindings = report.findings.map(
    (finding): Remark => ({
      level: failsRun(finding, report) ? "error" : "note",
      explanation: explainFinding(finding),
    }),
  );
  return [...ofTests, ...ofFindings];
}

export function errors(explanations: Explanation[]): Remark[] {
  return explanations.map((explanation) => ({ level: "error", explanation }));
}

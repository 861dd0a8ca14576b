import { Diagnostic, DiagnosticSeverity, Disposable, languages, Uri } from "vscode";
import { failsRun, type Report } from "../../../../src/base/report/report.js";
import {
  type Explanation,
  explainFinding,
  explainProblem,
  explainWithStderr,
} from "../../../../src/services/reporters/common/explain.js";
import { printableLine } from "../../../../src/services/reporters/common/printable.js";
import type { SuiteFile, Suites } from "../suites/suites.js";
import { describe } from "./explain.js";
import { locationOf } from "./location.js";
import type { Outcome } from "./outcome.js";
import type { Results } from "./results.js";

const LONGEST_PART = 600;
const SEVERITIES = {
  error: DiagnosticSeverity.Error,
  warning: DiagnosticSeverity.Warning,
  note: DiagnosticSeverity.Information,
};

interface Remark {
  level: keyof typeof SEVERITIES;
  explanation: Explanation;
  testId?: string;
}

/** Keeps the Problems panel in step with what is known of each suite. */
export function showProblems(suites: Suites, results: Results): Disposable {
  const collection = languages.createDiagnosticCollection("mcp-workbench");
  const update = (): void => {
    // Removes duplicates: every suite reports a config error, and an assertion fails once per revision.
    const distinct = new Map<string, [Uri, Diagnostic[]]>();
    for (const file of suites.all) {
      for (const remark of [...ofFile(file), ...ofOutcome(results.get(file.uri)?.outcome)]) {
        const { uri, range } = locationOf(remark.explanation.location, file);
        const { explanation, testId, level } = remark;
        const message = `${testId ? `[${printableLine(testId, 200)}] ` : ""}${describe(explanation, LONGEST_PART)}`;
        const diagnostic = new Diagnostic(range, message, SEVERITIES[level]);
        diagnostic.source = "mcp-workbench";
        if (explanation.url) diagnostic.code = { value: explanation.name, target: Uri.parse(explanation.url) };
        else if (explanation.assertion) diagnostic.code = explanation.name;
        distinct.set(`${uri} ${range.start.line} ${message}`, [uri, [diagnostic]]);
      }
    }
    collection.clear();
    collection.set([...distinct.values()]);
  };
  return Disposable.from(
    collection,
    suites.onDidChange(update),
    results.onDidChange(update),
    results.onDidMove(update),
  );
}

/** A missing command is not the file's fault, and is reported when the user runs something. */
function ofFile({ problem, outline }: SuiteFile): Remark[] {
  if (problem) return problem.code === "usage" && !problem.location ? [] : errors(explainProblem(problem));
  return (outline?.warnings ?? []).map((warning) => ({
    level: "warning",
    explanation: { name: "file", evidence: [], ...warning },
  }));
}

function ofOutcome(outcome: Outcome | undefined): Remark[] {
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

function errors(explanations: Explanation[]): Remark[] {
  return explanations.map((explanation) => ({ level: "error", explanation }));
}

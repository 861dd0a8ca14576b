import { mergeFindings } from "../../../../src/base/report/finding.js";
import { isProblem, type Location, type ProblemData, problemsOf } from "../../../../src/base/report/problem.js";
import { countTests, type Report, type TestResult } from "../../../../src/base/report/report.js";

/** How one run of the command ended. */
export type Outcome = { report: Report; problem?: undefined } | { problem: ProblemData; report?: undefined };

export async function outcomeOf(answer: Promise<Report>): Promise<Outcome> {
  try {
    return { report: await answer };
  } catch (error) {
    if (!isProblem(error)) throw error;
    return { problem: error.data };
  }
}

/** A report marks tests that `--id` excluded as skipped, which must not replace their earlier results. */
function isLeftOut({ status, testId }: TestResult, ids: readonly string[]): boolean {
  return status === "skipped" && !ids.includes(testId);
}

export function onlyChosen(report: Report, ids: readonly string[]): Report {
  const tests = report.tests.filter((test) => !isLeftOut(test, ids));
  return withTests(report, tests);
}

/** Merges a partial run into the earlier outcome, keeping the results of tests that did not run again. */
export function overlay(before: Report, latest: Report, ids: readonly string[]): Report {
  const keyOf = ({ suite, testId }: TestResult): string => JSON.stringify([suite, testId]);
  const known = new Map(before.tests.map((test) => [keyOf(test), test]));
  const tests = latest.tests.map((test) => (isLeftOut(test, ids) && known.get(keyOf(test))) || test);
  const findings = mergeFindings([...before.findings, ...latest.findings]);
  return withTests({ ...latest, findings }, tests);
}

/** Every location that an outcome points to. */
export function locationsOf({ report, problem }: Outcome): Location[] {
  const ofTests = (report?.tests ?? []).flatMap((test) => [
    test,
    ...test.assertionResults,
    ...problemsOf(test.problem),
  ]);
  return [...problemsOf(problem), ...ofTests, ...(report?.findings ?? [])].flatMap(({ location }) => location ?? []);
}

function withTests(report: Report, tests: TestResult[]): Report {
  return { ...report, ...countTests(tests), tests };
}

import { stringifyJson } from "../../../../src/base/json/codec.js";
import type { Finding } from "../../../../src/base/report/finding.js";
import type { Location } from "../../../../src/base/report/problem.js";
import {
  type AssertionResult,
  assertionName,
  countTests,
  isFailure,
  isSuccess,
  type Report,
  type Status,
  type TestResult,
} from "../../../../src/base/report/report.js";
import { formatDuration } from "../../../../src/base/text/escape.js";
import {
  type Explanation,
  explainFailure,
  explainFinding,
  explainProblem,
  explainWithStderr,
  testTitle,
} from "../../../../src/services/reporters/common/explain.js";
import {
  connectionText,
  countWarned,
  explainUnfinished,
  namedParts,
  sortedFindings,
  testsBySuite,
} from "../../../../src/services/reporters/common/summary.js";
import { text } from "../text.js";
import { describe } from "./explain.js";
import type { Outcome } from "./outcome.js";

/** A line of the results tree. None of its text is escaped yet. */
export interface Row {
  label: string;
  mark: Status | "warning" | "note";
  description?: string;
  tooltip?: string;
  location?: Location;
  children?: Row[];
  isOpen?: boolean;
}

export function outcomeRow(label: string, { report, problem }: Outcome): Row {
  if (!report) {
    const children = explainProblem(problem).map((explanation) => ({
      ...explanationRow(explanation, "error"),
      label: explanation.message,
      description: explanation.help,
    }));
    return { label, mark: "error", description: text.couldNotBeRun, children, isOpen: true };
  }
  const parts = namedParts(report).map((part) => outcomeRow(part.kind, { report: part }));
  return {
    label,
    mark: isSuccess(report) ? markWithoutFailures(report.tests) : report.interrupted ? "error" : "failed",
    description: report.interrupted ? `${text.cancelled} ${countsText(report.tests)}` : countsText(report.tests),
    tooltip: formatDuration(report.durationMs),
    children: parts.length > 0 ? parts : rowsOfPart(report),
    isOpen: true,
  };
}

function rowsOfPart(report: Report): Row[] {
  const suites = testsBySuite(report).map(({ suite, tests }): Row => {
    return {
      label: suite.name.replace(suite.file, "").replace(/^ \((.*)\)$/, "$1"),
      mark: tests.some(isFailure) ? "failed" : markWithoutFailures(tests),
      description: countsText(tests),
      tooltip: connectionText(suite),
      children: tests.map((test) => testRow(test, report)),
      // A revision has many rules, and the broken ones are already listed as findings.
      isOpen: tests.some((test) => isFailure(test) && !test.section),
    };
  });
  const tests = suites.length === 1 ? (suites[0]?.children ?? []) : suites;
  const unfinished = explainUnfinished(report).map((explanation) => explanationRow(explanation, "error"));
  return [...unfinished, ...sortedFindings(report).map(findingRow), ...tests];
}

function countsText(tests: TestResult[]): string {
  const { passed, failed, errors, skipped, total } = countTests(tests);
  const warned = countWarned(tests);
  const words = text.command.report;
  const rare = [
    warned > 0 && words.warned(warned),
    errors > 0 && words.errors(errors),
    skipped > 0 && words.skipped(skipped),
  ];
  return [words.passed(passed - warned), words.failed(failed), ...rare, words.total(total)].filter(Boolean).join(", ");
}

function markWithoutFailures(tests: TestResult[]): Row["mark"] {
  if (countWarned(tests) > 0) return "warning";
  return countTests(tests).passed > 0 ? "passed" : "skipped";
}

function testRow(test: TestResult, { findings }: Report): Row {
  const { status, location, warning, skipReason } = test;
  const broken =
    test.section && (status === "failed" || warning) ? findings.filter(({ rule }) => rule === test.testId) : [];
  const explanations = broken.length > 0 ? broken.map(explainFinding) : explainWithStderr(test);
  return {
    label: testTitle(test),
    mark: warning ? "warning" : status,
    description: (status === "error" ? test.error : skipReason) ?? formatDuration(test.durationMs),
    tooltip: explanations.map((explanation) => describe(explanation)).join("\n\n") || undefined,
    location,
    children: [...broken.map(findingRow), ...test.assertionResults.map((result) => assertionRow(result, test))],
    isOpen: isFailure(test),
  };
}

function assertionRow(result: AssertionResult, test: TestResult): Row {
  const [failure] = result.passed
    ? []
    : explainFailure({ status: "failed", durationMs: 0, assertionResults: [result] });
  const { actual, message } = result;
  return {
    label: assertionName(result),
    mark: result.passed ? "passed" : "failed",
    description: message,
    tooltip: failure ? describe(failure) : actual === undefined ? undefined : `actual: ${stringifyJson(actual, 2)}`,
    location: result.location ?? test.location,
  };
}

function findingRow(finding: Finding): Row {
  return explanationRow(explainFinding(finding), finding.level);
}

function explanationRow(explanation: Explanation, mark: Row["mark"]): Row {
  const { name, message, location } = explanation;
  return { label: name, mark, description: message, tooltip: describe(explanation), location };
}

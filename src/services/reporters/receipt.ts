import { compareText, sortKeys } from "../../base/json/sort.js";
import type { JsonObject } from "../../base/json/value.js";
import { assertionName, isSuccess, type Report, type TestResult } from "../../base/report/report.js";
import { explainRun, testsBySuite } from "./common/summary.js";
import { renderJson } from "./json.js";

const RECEIPT_VERSION = 1;

/**
 * A deterministic record: equal behaviour gives equal bytes on any machine. Our messages may quote a time or a path, so
 * codes and rule ids replace them.
 */
export function renderReceipt(report: Report): string {
  const suites = testsBySuite(report).map(({ suite: { protocolVersion, serverInfo, part }, tests }) => ({
    part: part === undefined ? undefined : report.parts?.[part]?.kind,
    protocolVersion,
    serverInfo,
    tests: tests.map(entryOf),
  }));
  const rules = [...new Set(report.findings.map(({ rule }) => rule))].sort(compareText);
  const names = [...new Set(explainRun(report).map(({ name }) => name))].sort(compareText);
  const verdict = { success: isSuccess(report), reasons: names.length > 0 ? names : undefined };
  return renderJson(sortKeys({ receiptVersion: RECEIPT_VERSION, ...verdict, suites, findings: rules }));
}

function entryOf({ testId, status, warning, step, problem, assertionResults, rawResult }: TestResult): JsonObject {
  return {
    testId,
    status,
    warning: warning ? true : undefined,
    step,
    problem: problem?.code,
    assertions: assertionResults.map((each) => ({ name: assertionName(each), passed: each.passed })),
    result: rawResult,
  };
}

import { compareText, sortKeys } from "../json/sort.js";
import type { JsonObject } from "../json/value.js";
import { assertionName, isSuccess, type Report, type TestResult } from "../report/report.js";
import { renderJson } from "./json.js";
import { testsBySuite } from "./summary.js";

const RECEIPT_VERSION = 1;

/**
 * What happened, such that equal behaviour gives equal bytes on any machine. Our messages may quote a time or a path,
 * so codes and rule ids stand in for them.
 */
export function renderReceipt(report: Report): string {
  const suites = testsBySuite(report).map(({ suite: { protocolVersion, serverInfo }, tests }) => ({
    protocolVersion,
    serverInfo,
    tests: tests.map(entryOf),
  }));
  const rules = [...new Set(report.findings.map(({ rule }) => rule))].sort(compareText);
  return renderJson(sortKeys({ receiptVersion: RECEIPT_VERSION, success: isSuccess(report), suites, findings: rules }));
}

function entryOf({ testId, status, step, problem, assertionResults, rawResult }: TestResult): JsonObject {
  return {
    testId,
    status,
    step,
    problem: problem?.code,
    assertions: assertionResults.map((each) => ({ name: assertionName(each), passed: each.passed })),
    result: rawResult,
  };
}

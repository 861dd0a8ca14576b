import { type Json, listAt, textAt, valueAt } from "../json/value.js";
import { REPORT_VERSION } from "./report.js";

/** Whether JSON from outside has the parts that every Report of this version has. */
export function isReport(value: Json): boolean {
  const isTest = (test: Json): boolean =>
    ["passed", "failed", "skipped", "error"].includes(textAt(test, "status") ?? "") &&
    Boolean(textAt(test, "suite") && textAt(test, "testId")) &&
    Array.isArray(valueAt(test, "assertionResults"));
  return (
    valueAt(value, "schemaVersion") === REPORT_VERSION &&
    ["suites", "tests", "findings"].every((key) => Array.isArray(valueAt(value, key))) &&
    ["durationMs", "snapshotsUpdated"].every((key) => typeof valueAt(value, key) === "number") &&
    listAt(value, "tests").length === valueAt(value, "total") &&
    listAt(value, "tests").every(isTest)
  );
}

import { stringifyJson } from "../../../base/json/codec.js";
import type { Json } from "../../../base/json/value.js";
import type { Level } from "../../../base/report/finding.js";
import { failingFindings, isFailure, isNothingChecked, isSuccess } from "../../../base/report/report.js";
import {
  type Explanation,
  explainFinding,
  explainWithStderr,
  explanationText,
} from "../../../services/reporters/common/explain.js";
import { sortedFindings } from "../../../services/reporters/common/summary.js";
import type { KeptReport } from "../result-store.js";

/** One thing that a report has to say. */
export interface Item {
  level: Level;
  /** A rule's id, or a test's. */
  name: string;
  explanations: Explanation[];
  /** The arguments, or the result, that show it. */
  example?: Json;
}

/** The gravest first. In a check, a failed test is explained by findings, and would only say the same again. */
export function itemsOf({ kind, report }: KeptReport): Item[] {
  const findings = sortedFindings(report).map((finding): Item => {
    const explanation = explainFinding(finding);
    const witness = finding.witness === undefined ? [] : [{ label: "witness", text: stringifyJson(finding.witness) }];
    return {
      level: finding.level,
      name: finding.rule,
      example: finding.arguments ?? finding.witness,
      explanations: [{ ...explanation, evidence: [...witness, ...explanation.evidence] }],
    };
  });
  const isExplained = kind !== "suite" && findings.some(({ level }) => level === "error");
  const tests = report.tests
    .filter((test) => test.status === "error" || (isFailure(test) && !isExplained))
    .map((test): Item => ({ level: "error", name: test.testId, explanations: explainWithStderr(test) }));
  return [...tests, ...findings];
}

export function itemText({ explanations }: Item, longestPart?: number): string {
  return explanations.map((explanation) => explanationText(explanation, longestPart)).join("\n\n");
}

export function verdictOf({ report }: KeptReport): "passed" | "failed" | "nothing_checked" {
  if (isNothingChecked(report) && failingFindings(report).length === 0) return "nothing_checked";
  return isSuccess(report) ? "passed" : "failed";
}

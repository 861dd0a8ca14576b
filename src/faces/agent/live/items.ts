import { stringifyJson } from "../../../base/json/codec.js";
import type { Json } from "../../../base/json/value.js";
import { LEVELS, type Level } from "../../../base/report/finding.js";
import {
  failingFindings,
  isFailure,
  isNothingChecked,
  isSuccess,
  type PartReport,
  partsOf,
} from "../../../base/report/report.js";
import {
  type Explanation,
  explainFinding,
  explainWithStderr,
  explanationText,
} from "../../../services/reporters/common/explain.js";
import { explainLowCoverage, explainUnfinished, namedParts } from "../../../services/reporters/common/summary.js";
import type { StoredReport } from "../result-store.js";

/** One finding or failure from a report. */
export interface Item {
  level: Level;
  /** A rule's id, or a test's. */
  name: string;
  explanations: Explanation[];
  /** The arguments, or the result, that show it. */
  example?: Json;
}

/** The gravest first. */
export function itemsOf({ report }: StoredReport): Item[] {
  // The verdict says so of a whole report, but not of one part among several.
  const unchecked = namedParts(report).length > 0 ? explainUnfinished(report) : [];
  const ofRun = [...unchecked, ...explainLowCoverage(report)].map(
    (explanation): Item => ({ level: "error", name: explanation.name, explanations: [explanation] }),
  );
  const all = [...ofRun, ...partsOf(report).flatMap(itemsOfPart)];
  return all.sort((a, b) => LEVELS.indexOf(a.level) - LEVELS.indexOf(b.level));
}

/** Outside a suite, a failed test is explained by findings, and would only say the same again. */
function itemsOfPart(part: PartReport, index: number): Item[] {
  // A finding that several parts met is listed under the first.
  const own = part.findings.filter((finding) => !finding.alsoIn?.includes(index));
  const findings = own.map((finding): Item => {
    const explanation = explainFinding(finding);
    const witness = finding.witness === undefined ? [] : [{ label: "witness", text: stringifyJson(finding.witness) }];
    return {
      level: finding.level,
      name: finding.rule,
      example: finding.arguments ?? finding.witness,
      explanations: [{ ...explanation, evidence: [...witness, ...explanation.evidence] }],
    };
  });
  const isExplained = part.kind !== "suite" && part.findings.some(({ level }) => level === "error");
  const tests = part.tests
    .filter((test) => test.status === "error" || (isFailure(test) && !isExplained))
    .map((test): Item => ({ level: "error", name: test.testId, explanations: explainWithStderr(test) }));
  return [...tests, ...findings];
}

export function itemText({ explanations }: Item, longestPart?: number): string {
  return explanations.map((explanation) => explanationText(explanation, longestPart)).join("\n\n");
}

export function verdictOf({ report }: StoredReport): "passed" | "failed" | "nothing_checked" {
  if (isNothingChecked(report) && failingFindings(report).length === 0) return "nothing_checked";
  return isSuccess(report) ? "passed" : "failed";
}

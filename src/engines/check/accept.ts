import type { Finding } from "../../base/report/finding.js";
import { partsOf, type Report } from "../../base/report/report.js";
import type { Redactor } from "../../base/secrets/redact.js";
import { Baseline } from "../../services/config/baseline.js";
import { FUZZ } from "./run/check.js";
import { everyRuleId } from "./screening.js";
import { searchOf } from "./staleness.js";

interface Acceptance {
  baseline: string;
  reason: string;
  /** The suites that `check` was given. */
  paths: string[];
  redactor: Redactor;
}

/** A note needs no entry, and a stale entry is mended by removing it. */
export function isAcceptable({ level, rule }: Finding): boolean {
  return level !== "note" && !rule.startsWith("baseline/");
}

/** Adds some findings of a run of `check` to a baseline, as `--update-baseline` would, and keeps its other entries. */
export async function acceptFindings(report: Report, findings: Finding[], acceptance: Acceptance): Promise<void> {
  const { reason, paths, ...options } = acceptance;
  const baseline = Baseline.open({ ...options, updateBaseline: true }, await everyRuleId());
  const parts = partsOf(report);
  for (const finding of findings.filter(isAcceptable)) {
    const part = parts[finding.part ?? 0];
    const foundBy = part && searchOf(part, { paths, calls: FUZZ.calls }).nameFor(finding.rule);
    baseline?.accepts(finding, { foundBy, reason });
  }
  baseline?.conclude();
}

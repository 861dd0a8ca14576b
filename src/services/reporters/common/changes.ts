import type { Finding, Level } from "../../../base/report/finding.js";
import type { Report } from "../../../base/report/report.js";

export function changesByLevel({ findings }: Report): Record<Level, Finding[]> {
  const at = (level: Level): Finding[] => findings.filter((finding) => finding.level === level);
  return { error: at("error"), warning: at("warning"), note: at("note") };
}

/** Whether a finding is the first of its rule, so that advice is given once. */
export function firstOfEachRule(): (finding: Finding) => boolean {
  const seen = new Set<string>();
  return ({ rule }) => seen.size < seen.add(rule).size;
}

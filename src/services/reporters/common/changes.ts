import type { Finding, Level } from "../../../base/report/finding.js";
import type { Report } from "../../../base/report/report.js";

/** `wire` has what is no change: the errors of a live server, found while its contract was read. */
export function changesByLevel({ findings }: Report): Record<Level | "wire", Finding[]> {
  const isChange = ({ rule }: Finding): boolean => rule.startsWith("diff/");
  const at = (level: Level): Finding[] => findings.filter((finding) => isChange(finding) && finding.level === level);
  return {
    error: at("error"),
    warning: at("warning"),
    note: at("note"),
    wire: findings.filter((each) => !isChange(each)),
  };
}

/** Whether a finding is the first of its rule, so that advice is given once. */
export function firstOfEachRule(): (finding: Finding) => boolean {
  const seen = new Set<string>();
  return ({ rule }) => seen.size < seen.add(rule).size;
}

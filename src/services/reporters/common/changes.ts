import type { Finding, Level } from "../../../base/report/finding.js";
import type { Report } from "../../../base/report/report.js";
import { plural } from "../../../base/text/escape.js";
import { addIfNew } from "../../../base/util/distinct.js";
import { groupBy } from "../../../base/util/group-by.js";

const FEWEST_GROUPED = 3;

/** The same for one change in different tools. Other findings have none. */
export function sharedChangeOf({ rule, tool, pointer, message, evidence = [] }: Finding): string | undefined {
  if (tool === undefined || pointer === undefined || !rule.startsWith("diff/")) return undefined;
  const wording = evidence.find(({ label }) => label === "wording")?.text;
  return JSON.stringify([rule, pointer, message.replace(`tool ${JSON.stringify(tool)}`, ""), wording]);
}

/** A change that many tools share is told once, of the first, with the names of the others. */
export function groupedChanges(findings: Finding[]): Finding[] {
  const groups = groupBy([...findings.entries()], ([index, finding]) => sharedChangeOf(finding) ?? index);
  const kept = [...groups.values()].flatMap((group): [number, Finding][] => {
    if (group.length < FEWEST_GROUPED) return group;
    const [[index, first], ...rest] = group;
    const message = `${first.message} The same applies to ${plural(rest.length, "more tool")}.`;
    const also = { label: "also", text: rest.map(([, { tool }]) => tool).join(", ") };
    return [[index, { ...first, message, evidence: [...(first.evidence ?? []), also] }]];
  });
  return kept.sort(([a], [b]) => a - b).map(([, finding]) => finding);
}

/** `wire` has what is no change: the errors of a live server, found while its contract was read. */
export function changesByLevel({ findings }: Report): Record<Level | "wire", Finding[]> {
  const isChange = ({ rule }: Finding): boolean => rule.startsWith("diff/");
  const at = (level: Level): Finding[] =>
    groupedChanges(findings.filter((finding) => isChange(finding) && finding.level === level));
  return {
    error: at("error"),
    warning: at("warning"),
    note: at("note"),
    wire: findings.filter((each) => !isChange(each)),
  };
}

/** Whether a finding is the first of its rule with its advice, so that this is given once. */
export function firstOfEachRule(): (finding: Finding) => boolean {
  const seen = new Set<string>();
  return ({ rule, help }) => addIfNew(seen, `${rule} ${help}`);
}

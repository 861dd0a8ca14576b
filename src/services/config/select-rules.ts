import { advice, option } from "../../base/report/advice.js";
import { usageProblem } from "../../base/report/problem.js";
import { didYouMean } from "../../base/text/suggest.js";
import { allowlist } from "./allowlist.js";

/** Each entry is a rule's id, an area such as `tools`, or a glob. */
export interface RuleFilter {
  only?: string[];
  ignore?: string[];
}

/** Whether the filter keeps a rule. */
export function ruleFilter({ only = [], ignore = [] }: RuleFilter): (id: string) => boolean {
  const matcher = (patterns: string[]): ((id: string) => boolean) =>
    allowlist(patterns.flatMap((pattern) => [pattern, `${pattern}/*`]));
  const [isWanted, isIgnored] = [matcher(only.length > 0 ? only : ["*"]), matcher(ignore)];
  return (id) => isWanted(id) && !isIgnored(id);
}

/** Throws for an entry that matches no rule, and for a filter that leaves none. */
export function selectRules<Id extends string>(ids: readonly Id[], filter: RuleFilter): Set<Id> {
  for (const key of ["only", "ignore"] as const) {
    const stray = filter[key]?.find((pattern) => !ids.some(ruleFilter({ only: [pattern] })));
    if (stray === undefined) continue;
    const areas = [...new Set(ids.map((id) => id.split("/")[0] ?? id))];
    const help = stray.includes("/")
      ? didYouMean(stray, ids, "Rules include")
      : didYouMean(stray, areas, "The areas are");
    throw usageProblem(`${option(key)} "${stray}" matches no rule.`, help);
  }
  const selected = ids.filter(ruleFilter(filter));
  if (selected.length === 0) throw usageProblem(advice`{ignore} leaves no rule to check.`);
  return new Set(selected);
}

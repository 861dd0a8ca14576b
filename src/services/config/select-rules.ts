import { usageProblem } from "../../base/report/problem.js";
import { didYouMean } from "../../base/text/suggest.js";
import { allowlist } from "./allowlist.js";

/** Each entry is a rule's id, an area such as `tools`, or a glob. */
export interface RuleFilter {
  only?: string[];
  ignore?: string[];
}

export function ruleMatcher(patterns: string[]): (id: string) => boolean {
  return allowlist(patterns.flatMap((pattern) => [pattern, `${pattern}/*`]));
}

/** Throws for an entry that matches no rule, and for a filter that leaves none. */
export function selectRules<Id extends string>(ids: readonly Id[], { only = [], ignore = [] }: RuleFilter): Set<Id> {
  const matching = (flag: string, pattern: string): Id[] => {
    const found = ids.filter(ruleMatcher([pattern]));
    if (found.length > 0) return found;
    const areas = [...new Set(ids.map((id) => id.split("/")[0] ?? id))];
    const help = pattern.includes("/")
      ? didYouMean(pattern, ids, "Rules include")
      : didYouMean(pattern, areas, "The areas are");
    throw usageProblem(`${flag} "${pattern}" matches no rule.`, help);
  };
  const wanted = new Set(only.length > 0 ? only.flatMap((pattern) => matching("--only", pattern)) : ids);
  for (const id of ignore.flatMap((pattern) => matching("--ignore", pattern))) wanted.delete(id);
  if (wanted.size === 0) throw usageProblem("--ignore leaves no rule to check.");
  return new Set(ids.filter((id) => wanted.has(id)));
}

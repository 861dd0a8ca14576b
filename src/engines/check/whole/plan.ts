import { advice, option } from "../../../base/report/advice.js";
import { usageProblem } from "../../../base/report/problem.js";
import { type RuleFilter, ruleFilter, selectRules } from "../../../services/config/select-rules.js";
import { matches, ruleIds } from "../screening.js";
import { LAUNCH_RULE } from "./launch.js";

/** In the order in which they run. */
export const PARTS = ["conformance", "lint", "launch", "diff", "suite", "app", "fuzz"] as const;
export type PartName = (typeof PARTS)[number];

/** The parts to run, each with the entries of `only` and `ignore` that are about its rules. */
export type Plan = Map<PartName, RuleFilter>;

/** `ignored` is the config's list. `lacking` says, for a part that has nothing to work on, how to give it something. */
export async function planOf(
  filter: RuleFilter,
  ignored: string[],
  lacking: Partial<Record<PartName, string>>,
): Promise<Plan> {
  const [only, ignore] = [filter.only ?? [], [...(filter.ignore ?? []), ...ignored]];
  // Advice is empty in a face that lacks its option.
  const isLacking = (part: PartName): boolean => lacking[part] !== undefined;
  const plan: Plan = new Map(PARTS.filter((part) => !isLacking(part)).map((part) => [part, {}]));
  if (only.length + ignore.length === 0) return plan;
  const rules = await Promise.all(PARTS.map((part) => (part === "launch" ? [LAUNCH_RULE.id] : ruleIds(part))));
  selectRules([...PARTS, ...rules.flat()], filter);
  const about = (entries: string[], ids: string[]): string[] =>
    entries.filter((entry) => !PARTS.some((part) => part === entry) && matches(entry, ids));
  for (const [index, part] of PARTS.entries()) {
    const ids = rules[index] ?? [];
    const wanted = only.includes(part) ? [] : about(only, ids);
    const isNamed = only.includes(part) || wanted.length > 0;
    // Conformance has rules in the area `apps` too.
    const isShared = part === "app" && wanted.length > 0 && wanted.every((entry) => matches(entry, rules[0] ?? []));
    if (isNamed && isLacking(part) && !isShared)
      throw usageProblem(`${option("only")} asks for ${part}, which has nothing to work on.`, lacking[part]);
    // Any part that talks to the server may find what conformance does.
    const own = { only: wanted.length > 0 ? wanted : undefined, ignore: about(ignore, [...ids, ...(rules[0] ?? [])]) };
    const isLeftOut = ignore.includes(part) || (part !== "suite" && !ids.some(ruleFilter(own)));
    if (isLeftOut || isLacking(part) || (only.length > 0 && !isNamed)) plan.delete(part);
    else plan.set(part, own);
  }
  if (plan.size === 0) throw usageProblem(advice`{ignore} leaves nothing to check.`);
  return plan;
}

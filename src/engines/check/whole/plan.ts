import { advice, option } from "../../../base/report/advice.js";
import { usageProblem } from "../../../base/report/problem.js";
import { type RuleFilter, ruleFilter, selectRules } from "../../../services/config/select-rules.js";
import { SINGLE_CHECKS } from "../single-checks.js";
import { LAUNCH_RULE } from "./launch.js";

/** In the order in which they are shown. */
export const PARTS = ["conformance", "lint", "launch", "diff", "suite", "fuzz"] as const;
export type PartName = (typeof PARTS)[number];

/** The parts to run, each with the entries of `only` and `ignore` that are about its rules. */
export type Plan = Map<PartName, RuleFilter>;

/** `lacking` says, for a part that has nothing to work on, how to give it something. */
export async function planOf(filter: RuleFilter, lacking: Partial<Record<PartName, string>>): Promise<Plan> {
  const { only = [], ignore = [] } = filter;
  const plan: Plan = new Map(PARTS.filter((part) => !lacking[part]).map((part) => [part, {}]));
  if (only.length + ignore.length === 0) return plan;
  const rules = await rulesByPart();
  const isRules = (entry: string): boolean => !PARTS.some((part) => part === entry);
  selectRules([...PARTS, ...Object.values(rules).flat()], filter);
  for (const part of PARTS) {
    const about = (entries: string[], ids: string[]): string[] =>
      entries.filter((entry) => isRules(entry) && ids.some(ruleFilter({ only: [entry] })));
    // Any part that talks to the server may find what conformance does.
    const own = {
      only: only.includes(part) ? [] : about(only, rules[part]),
      ignore: about(ignore, [...rules[part], ...rules.conformance]),
    };
    const isNamed = only.includes(part) || own.only.length > 0;
    const isLeft = rules[part].length === 0 || rules[part].some(ruleFilter(own));
    if (isNamed && lacking[part])
      throw usageProblem(`${option("only")} asks for ${part}, which has nothing to work on.`, lacking[part]);
    if ((only.length > 0 && !isNamed) || ignore.includes(part) || !isLeft) plan.delete(part);
    else if (plan.has(part)) plan.set(part, { only: own.only.length > 0 ? own.only : undefined, ignore: own.ignore });
  }
  if (plan.size === 0) throw usageProblem(advice`{ignore} leaves nothing to check.`);
  return plan;
}

async function rulesByPart(): Promise<Record<PartName, string[]>> {
  const idsOf = async (part: PartName): Promise<[PartName, string[]]> => {
    const rules = part === "launch" ? [LAUNCH_RULE] : await SINGLE_CHECKS[part].rules();
    return [part, rules.map(({ id }) => id)];
  };
  return Object.fromEntries(await Promise.all(PARTS.map(idsOf))) as Record<PartName, string[]>;
}

import { advice } from "../../base/report/advice.js";
import { usageProblem } from "../../base/report/problem.js";
import type { ValuesOf } from "../../services/config/options.js";
import { ruleFilter, selectRules } from "../../services/config/select-rules.js";
import { RULE_IDS } from "../../wire/protocol/rules/index.js";
import { LINT_RULES } from "./catalogue.js";
import { type Host, isAmong, selectHosts } from "./hosts.js";
import type { LINT_OPTIONS } from "./option-table.js";
import type { LintRule } from "./rule.js";
import { EXTENDED } from "./rules/safety.js";

export interface Selection {
  hosts: Host[];
  /** The rules that apply to those hosts. */
  rules: LintRule[];
  isReported(rule: string): boolean;
}

/** Throws for any mistake in the options, a host that is not installed included. Call it before a server starts. */
export async function refuseMistakes(options: ValuesOf<typeof LINT_OPTIONS>): Promise<void> {
  select(options);
  if (options.live?.length) (await import("./live/installed.js")).installedHosts(options.live);
}

export function select(options: ValuesOf<typeof LINT_OPTIONS>): Selection {
  const hosts = selectHosts([...(options.hosts ?? ["default"]), ...(options.live ?? [])]);
  const given = Object.entries(options).flatMap(([key, value]) => (value === undefined ? [] : key));
  const rules = LINT_RULES.filter(({ needs, hosts: own }) =>
    needs?.option ? given.includes(needs.option) : !own || hosts.some((host) => isAmong(host, own)),
  );
  const ids = rules.map(({ id }) => id);
  // Listing a server may break a rule of the protocol too.
  selectRules([...LINT_RULES.map(({ id }) => id), ...RULE_IDS], options);
  const idle = options.only?.find((pattern) => !ids.some(ruleFilter({ only: [pattern] })));
  if (idle !== undefined) {
    const help = advice`A host's rules need that host in {hosts}, and tokens/budget needs {maxTokens}. The live rules need {live}.`;
    throw usageProblem(`No rule that matches "${idle}" is in use.`, help);
  }
  // A rule that was asked for by its own option always holds. The live ones are several, and may be chosen among.
  const askedFor = rules.filter(({ needs }) => needs?.option && needs.option !== "live").map(({ id }) => id);
  const older = Object.entries(EXTENDED).flatMap(([id, extended]) => (ruleFilter(options)(id) ? extended : []));
  const isKept = ruleFilter({ ...options, only: options.only?.length ? [...options.only, ...older] : undefined });
  const isReported = (id: string): boolean => askedFor.includes(id) || isKept(id);
  if (!ids.some(isReported)) throw usageProblem(advice`{ignore} leaves no rule to check.`);
  return { hosts, rules, isReported };
}

import { usageProblem } from "../../base/report/problem.js";
import { didYouMean } from "../../base/text/suggest.js";
import { ruleMatcher } from "../../services/config/select-rules.js";
import { RULE_IDS } from "../../wire/protocol/rules/index.js";
import { LINT_RULES } from "./catalogue.js";
import { type Host, isAmong, selectHosts } from "./hosts.js";
import type { LintRule } from "./rule.js";

export interface SelectionOptions {
  /** Ids of hosts and modes, `default` or `all`. */
  hosts?: string[];
  /** Rule ids, areas such as `claude`, or globs. They choose the findings, and change no host's verdict. */
  only?: string[];
  ignore?: string[];
  /** The most that the tools and instructions may cost. */
  maxTokens?: number;
}

export interface Selection {
  hosts: Host[];
  /** The rules that hold for those hosts. */
  rules: LintRule[];
  isReported(rule: string): boolean;
}

const BUDGET = "tokens/budget";

export function select({ hosts: names, only = [], ignore = [], maxTokens }: SelectionOptions): Selection {
  const hosts = selectHosts(names);
  const rules = LINT_RULES.filter((rule) =>
    rule.id === BUDGET ? maxTokens !== undefined : !rule.hosts || hosts.some((host) => isAmong(host, rule.hosts)),
  );
  const ids = rules.map(({ id }) => id);
  const known = [...LINT_RULES.map(({ id }) => id), ...RULE_IDS];
  for (const pattern of [...only, ...ignore]) {
    if (known.some(ruleMatcher([pattern]))) continue;
    const help = didYouMean(pattern, known.slice(0, LINT_RULES.length), "--list-rules shows them all");
    throw usageProblem(`No rule matches "${pattern}".`, help);
  }
  const idle = only.find((pattern) => !ids.some(ruleMatcher([pattern])));
  if (idle !== undefined) {
    const help = "A host's rules need that host in --hosts, and tokens/budget needs --max-tokens.";
    throw usageProblem(`No rule that matches "${idle}" is in use.`, help);
  }
  const [isWanted, isIgnored] = [ruleMatcher(only.length > 0 ? only : ["*"]), ruleMatcher(ignore)];
  // A budget that was asked for always holds.
  const isReported = (id: string): boolean => id === BUDGET || (isWanted(id) && !isIgnored(id));
  if (!ids.some(isReported)) throw usageProblem("--ignore leaves no rule to check.");
  return { hosts, rules, isReported };
}

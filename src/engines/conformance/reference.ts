import type { Level } from "../../base/report/finding.js";
import { type RuleFilter, selectRules } from "../../services/config/select-rules.js";
import type { Revision } from "../../wire/protocol/revisions.js";
import { EARLIEST } from "../../wire/protocol/revisions.js";
import { RULE_IDS, RULES, type RuleEntry, type RuleId, ruleFor } from "../../wire/protocol/rules/index.js";
import type { TransportName } from "../../wire/target/target.js";

/** A rule as `--list-rules` and docs/rules.md show it. */
export interface ListedRule {
  id: RuleId;
  section: string;
  level: Level;
  by: RuleEntry["by"];
  /** Oldest first. */
  revisions: Revision[];
  transports: readonly TransportName[];
  requirement: string;
  fix: string;
  url?: string;
  advice?: true;
  unchecked?: string;
}

export function listRules(filter: RuleFilter = {}): ListedRule[] {
  return [...selectRules(RULE_IDS, filter)].map((id) => {
    const {
      section,
      level,
      by,
      revisions,
      transports,
      statement: requirement,
      help: fix,
      advice,
      unchecked,
    } = RULES[id];
    const published = revisions.filter((revision) => revision !== EARLIEST).toReversed();
    const { url } = ruleFor(id, revisions[0] ?? EARLIEST);
    return { id, section, level, by, revisions: published, transports, requirement, fix, url, advice, unchecked };
  });
}

import type { Rule } from "../../../base/report/finding.js";
import type { TransportName } from "../../target/target.js";
import { type Revision, STATELESS } from "../revisions.js";
import { APPS } from "./apps.js";
import { AUTH } from "./auth.js";
import { clauseUrl } from "./clause-url.js";
import { CLIENT } from "./client.js";
import { COMPLETION, PROMPTS, RESOURCES, TOOLS } from "./features.js";
import { IN_PRACTICE } from "./in-practice.js";
import { ELICITATION, SAMPLING } from "./input.js";
import { JSONRPC } from "./jsonrpc.js";
import { LIFECYCLE } from "./lifecycle.js";
import { SAFETY } from "./safety.js";
import { needing, type RuleEntry } from "./section.js";
import { SKILLS } from "./skills.js";
import { SSE } from "./sse.js";
import { TASKS } from "./tasks.js";
import { HEADERS, HTTP, STDIO } from "./transports.js";
import { CACHING, CANCELLATION, LOGGING, MRTR, PAGINATION, PROGRESS, SUBSCRIPTIONS } from "./utilities.js";

export type { RuleEntry } from "./section.js";

const CATALOGUE = {
  ...JSONRPC,
  ...STDIO,
  ...HTTP,
  ...HEADERS,
  ...SSE,
  ...LIFECYCLE,
  ...needing({ capability: "tools" }, TOOLS),
  ...needing({ capability: "resources" }, RESOURCES),
  ...needing({ capability: "prompts" }, PROMPTS),
  ...needing({ capability: "completions" }, COMPLETION),
  ...needing({ capability: "logging" }, LOGGING),
  ...PAGINATION,
  ...needing({ toolCall: "mostly" }, PROGRESS),
  ...CANCELLATION,
  ...SUBSCRIPTIONS,
  ...needing({ toolCall: "mostly" }, MRTR),
  ...needing({ toolCall: "mostly" }, ELICITATION),
  ...needing({ toolCall: "mostly" }, SAMPLING),
  ...needing({ capability: "tasks" }, TASKS),
  ...needing({ capability: "skills" }, SKILLS),
  ...APPS,
  ...CACHING,
  ...AUTH,
  ...IN_PRACTICE,
  ...SAFETY,
  ...CLIENT,
};

export type RuleId = keyof typeof CATALOGUE;

/** Every rule by its id, in the order of the specification's sections. */
export const RULES: Readonly<Record<RuleId, RuleEntry<RuleId>>> = CATALOGUE;
export const RULE_IDS = Object.keys(RULES) as RuleId[];

export function isRuleId(id: string): id is RuleId {
  return Object.hasOwn(RULES, id);
}

export function appliesTo(id: RuleId, revision: Revision, transport: TransportName): boolean {
  const { revisions, transports } = RULES[id];
  return revisions.includes(revision) && transports.includes(transport);
}

/** The rule as a finding cites it: in that revision's text if the rule is in it, or else in the newest that has it. */
export function ruleFor(id: RuleId, revision: Revision): Rule {
  const { level, help, page, revisions, minor } = RULES[id];
  const cited = revisions.includes(revision) ? revision : (revisions[0] ?? revision);
  return { id, level, help, minor, url: page && clauseUrl(page, cited) };
}

/** For a finding that is made before a revision is agreed. */
export function wireRule(id: RuleId): Rule {
  return ruleFor(id, STATELESS);
}

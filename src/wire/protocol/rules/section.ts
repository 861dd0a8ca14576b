import type { Prerequisites, Rule } from "../../../base/report/finding.js";
import { TRANSPORTS, type TransportName } from "../../target/target.js";
import { EARLIEST, REVISIONS, type Revision, STATELESS } from "../revisions.js";

/** An `error` breaks a MUST of the specification, and a `warning` a SHOULD. */
interface RuleDescription extends Omit<Rule, "id"> {
  /**
   * A `wire` rule is judged from ordinary traffic. A `probe` needs an unusual request, or a comparison of several.
   * A `trace` rule is a client's, and so is judged only in a recording.
   */
  by: "wire" | "probe" | "trace";
  /** Page and anchor, as in the newest revision that has the rule. */
  page?: string;
  statement: string;
  /** Set for advice that the specification does not require. */
  advice?: true;
  /** Why nothing checks the rule. */
  unchecked?: string;
}

/** A rule's definition. Without bounds, it applies in every revision and on every transport. */
interface Row extends RuleDescription {
  since?: Revision;
  until?: Revision;
  /** `http` is both HTTP transports. */
  transport?: TransportName | "http";
}

export interface RuleEntry<Id extends string = string> extends RuleDescription {
  id: Id;
  section: string;
  /** Newest first. */
  revisions: readonly Revision[];
  transports: readonly TransportName[];
}

export function section<Id extends string>(title: string, rows: Record<Id, Row>): Record<Id, RuleEntry<Id>> {
  const entries = {} as Record<Id, RuleEntry<Id>>;
  for (const id of Object.keys(rows) as Id[]) {
    const { since = EARLIEST, until = STATELESS, transport, ...described } = rows[id];
    const revisions = [...REVISIONS, EARLIEST as Revision].filter((each) => since <= each && each <= until);
    entries[id] = { id, section: title, revisions, transports: transportsOf(transport), ...described };
  }
  return entries;
}

/** Adds what all the rules of a section need. */
export function needing<Id extends string>(common: Prerequisites, rules: Record<Id, RuleEntry<Id>>): typeof rules {
  for (const rule of Object.values<RuleEntry>(rules)) rule.needs = { ...common, ...rule.needs };
  return rules;
}

function transportsOf(transport: Row["transport"]): readonly TransportName[] {
  if (transport === undefined) return TRANSPORTS;
  return transport === "http" ? ["streamable-http", "sse"] : [transport];
}

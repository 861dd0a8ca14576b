import type { Json, JsonObject, Steps } from "../../base/json/value.js";
import type { Level, Rule } from "../../base/report/finding.js";
import type { RuleFacts, Source } from "../../base/report/host-matrix.js";
import type { HostId } from "./hosts.js";
import type { Server, Tool } from "./subjects.js";

/** One place where a rule is broken. */
export interface Hit {
  /** From the root of the tool's definition, or of the contract. */
  steps: Steps;
  /** What is there, in a sentence. The rule's statement says why it matters. */
  detail: string;
  /** What the model gets instead, for a rule that has no `rewrite` to show it. */
  receives?: Json;
  /** In place of the rule's. */
  level?: Level;
}

export type ToolCheck = (tool: Tool, server: Server) => Hit[];

export interface LintRule extends Rule, RuleFacts {
  statement: string;
  /** Absent if it applies to every host. */
  hosts?: HostId[];
  /** How it affects the tool's outcome on those hosts. */
  effect?: "refused" | "changed";
  /** Those hosts lose all of the server's tools, and not only the one at fault. */
  stopsList?: true;
  checkTool?: ToolCheck;
  checkServer?(server: Server): Hit[];
  /** How the host transforms any tool, whether or not that is a finding. A host's rewrites apply in order. */
  rewrite?(definition: JsonObject, server: Server, tool: Tool): JsonObject;
}

type HostRule = Omit<LintRule, "kind" | "source"> & { source: Source };

/** The rules of one host. A rule that applies to other hosts too lists them all itself. */
export function rulesOf(host: HostId, rules: HostRule[]): LintRule[] {
  return rules.map((rule) => ({ kind: "unportable", hosts: [host], ...rule }));
}

export function hitIf(isBroken: boolean, steps: Steps, detail: string): Hit[] {
  return isBroken ? [{ steps, detail }] : [];
}

/** A note marks no cell of the matrix, and nor does a user's report that is over a year old. */
export function marksMatrix({ level, source }: LintRule, hits: Hit[]): boolean {
  return !(source?.basis === "report" && source.isOld) && hits.some((hit) => (hit.level ?? level) !== "note");
}

export function isConfirmed({ source }: RuleFacts): boolean {
  return source?.basis !== "report" && source?.isOld !== true;
}

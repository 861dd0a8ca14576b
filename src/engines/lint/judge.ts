import { stringifyJson } from "../../base/json/codec.js";
import { toPointer } from "../../base/json/steps.js";
import { type Json, type JsonObject, type Steps, valueAt } from "../../base/json/value.js";
import { advice } from "../../base/report/advice.js";
import type { Finding } from "../../base/report/finding.js";
import type { HostVerdict, MatrixRow } from "../../base/report/host-matrix.js";
import type { Evidence, Location } from "../../base/report/problem.js";
import { truncate } from "../../base/text/escape.js";
import { type Host, isAmong } from "./hosts.js";
import { isConfirmed, type LintRule, marksMatrix } from "./rule.js";
import type { Selection } from "./selection.js";
import { type Server, shownToModel, type Tool } from "./subjects.js";

const MOST_FINDINGS_PER_RULE = 20;
const LONGEST_SCHEMA_SHOWN = 600;
const LONGEST_TEXT_SHOWN = 120;

export interface Judgement {
  row: MatrixRow;
  findings: Finding[];
  /** The broken rules that may mark the matrix. */
  marking: LintRule[];
}

export type Locate = (steps: Steps) => Location | undefined;

/** Applies the rules to one tool or, without one, to the server as a whole. */
export function judge(tool: Tool | undefined, server: Server, selection: Selection, locate: Locate): Judgement {
  const breaches = selection.rules
    .map((rule) => ({ rule, hits: (tool ? rule.checkTool?.(tool, server) : rule.checkServer?.(server)) ?? [] }))
    .filter(({ hits }) => hits.length > 0);
  const name = tool && String(tool.definition.name);
  const marking = breaches.filter(({ rule, hits }) => marksMatrix(rule, hits)).map(({ rule }) => rule);
  const views = new Map<Host | undefined, JsonObject>();
  const verdicts: MatrixRow["verdicts"] = {};
  for (const host of selection.hosts) {
    const rules = breaches.map(({ rule }) => rule).filter((rule) => rule.effect && isAmong(host, rule.hosts));
    if (tool && rules.some(({ effect }) => effect === "changed"))
      views.set(host, viewOf(tool, host, server, selection));
    const notes = rules.filter((rule) => !marking.includes(rule)).map(({ id }) => id);
    const marked = rules.filter((rule) => marking.includes(rule));
    verdicts[host.id] = { ...verdictOf(marked, views.get(host)), ...(notes.length > 0 && { notes }) };
  }
  const findings = breaches
    .filter(({ rule }) => selection.isReported(rule.id))
    .flatMap(({ rule, hits }) => {
      const hosts = selection.hosts.filter((host) => isAmong(host, rule.hosts));
      const view = rule.effect === "changed" ? views.get(hosts[0]) : undefined;
      return hits.slice(0, MOST_FINDINGS_PER_RULE).map(
        ({ steps, detail, receives, level = rule.level }, index): Finding => ({
          rule: rule.id,
          level,
          message: `${detail} ${rule.statement}`,
          help: advice([rule.help]),
          tool: name,
          pointer: steps.length > 0 ? toPointer(steps) : undefined,
          location: locate(steps),
          hosts: rule.hosts && hosts.map(({ id }) => id),
          evidence: received(view ? valueAt(view, ...steps) : receives),
          url: rule.source?.url,
          count: index === MOST_FINDINGS_PER_RULE - 1 ? hits.length - index : 1,
        }),
      );
    });
  return { row: { tool: name, tokens: (tool ?? server).tokens, verdicts }, findings, marking };
}

function viewOf(tool: Tool, host: Host, server: Server, { rules }: Selection): JsonObject {
  return rules
    .filter((rule) => rule.rewrite && isAmong(host, rule.hosts))
    .reduce(
      (view, rule) => rule.rewrite?.(view, server, tool) ?? view,
      server.beforeCutting(shownToModel(tool.definition)),
    );
}

/** A tool's name in each host that changes it. One that ends in a hash is like no other, and is left out. */
export function namesInHosts(tool: Tool, server: Server, selection: Selection): { host: string; name: string }[] {
  const bare = { ...tool, definition: { name: tool.name } };
  return selection.hosts
    .map((host) => ({ host: host.title, name: String(viewOf(bare, host, server, selection).name) }))
    .filter(({ name }) => name !== tool.name && !name.endsWith(">"));
}

function verdictOf(broken: LintRule[], receives: JsonObject | undefined): HostVerdict {
  if (broken.length === 0) return { verdict: "fine", ...(receives && { receives }) };
  const rules = broken.map(({ id }) => id);
  const refusals = broken.filter(({ effect }) => effect === "refused");
  if (refusals.length === 0) return { verdict: "changed", rules, receives };
  return refusals.some(isConfirmed)
    ? { verdict: "refused", rules }
    : { verdict: "refused", unconfirmed: true, rules, receives };
}

function received(value: Json | undefined): Evidence[] | undefined {
  if (value === undefined) return undefined;
  // For truncated text, show the end, where the cut is.
  const ending = (text: string): string =>
    text.length > LONGEST_TEXT_SHOWN ? `…${text.slice(-LONGEST_TEXT_SHOWN)}` : text;
  const text = typeof value === "string" ? ending(value) : truncate(stringifyJson(value), LONGEST_SCHEMA_SHOWN);
  return [{ label: "the model receives", text }];
}

// Puts what a real host did in place of what was predicted for it.
import { stringifyJson } from "../../../base/json/codec.js";
import { advice } from "../../../base/report/advice.js";
import type { Finding } from "../../../base/report/finding.js";
import type { HostVerdict, MatrixHost, ObservedCall, ObservedTool } from "../../../base/report/host-matrix.js";
import type { Evidence } from "../../../base/report/problem.js";
import { plural, truncate } from "../../../base/text/escape.js";
import { groupBy } from "../../../base/util/group-by.js";
import { isVisibleTo } from "../../../wire/protocol/apps.js";
import type { Judgement } from "../judge.js";
import type { LintRule } from "../rule.js";
import type { Selection } from "../selection.js";
import type { Server } from "../subjects.js";
import { differencesIn } from "./differences.js";
import type { Observation, SeenTool } from "./observe.js";
import { LIVE_RULES } from "./rules.js";

const LONGEST_RESULT = 300;
/** Warnings that predict what a live rule reports as an error. */
const SEEN_INSTEAD = ["gemini/first-page", "gemini/handshake", "opencode/handshake"];
const CALL_FAULTS: Partial<Record<ObservedCall["outcome"], [LintRule, string]>> = {
  refused: [LIVE_RULES.refused, "refused the call or its result"],
  unanswered: [LIVE_RULES.unanswered, "got no answer from the server"],
  unjudged: [LIVE_RULES.unchecked, "got a question or a task instead of a result"],
  skipped: [LIVE_RULES.unchecked, "was not asked to call the tool"],
  emptied: [LIVE_RULES.emptied, "gave the model nothing of the result"],
  cut: [LIVE_RULES.cut, "gave the model only part of the result"],
};

/** `judgements` are those of the tools, and last the server's. */
export function applyObservation(
  seen: Observation,
  judgements: Judgement[],
  server: Server,
  selection: Selection,
): void {
  const [whole, perTool] = [judgements.at(-1), judgements.slice(0, -1)];
  if (!whole) return;
  for (const each of judgements)
    each.findings = each.findings.flatMap((finding) =>
      SEEN_INSTEAD.includes(finding.rule) ? withoutHost(finding, seen.id) : finding,
    );
  const column = new Column(seen, selection);
  const fault = column.faultOfAll(whole, perTool);
  if (fault) {
    column.refuse(judgements, fault);
    return;
  }
  whole.row.verdicts[seen.id] = { verdict: "fine" };
  const byName = groupBy(seen.tools ?? [], ({ definition }) => String(definition.name));
  const unread: Judgement[] = [];
  for (const judgement of perTool) {
    const tool = byName.get(judgement.row.tool ?? "")?.shift();
    if (!tool && seen.hasUnreadPages) unread.push(judgement);
    else column.fill(judgement, tool, server);
  }
  if (unread.length === 0) return;
  const what = `never asked for ${plural(unread.length, "tool")}`;
  column.refuse([...unread, whole], column.report(whole, LIVE_RULES.unreadPages, what));
}

/** One host's verdicts and findings. */
class Column {
  readonly #refusals: Map<string, LintRule>;

  constructor(
    private readonly seen: Observation,
    private readonly selection: Selection,
  ) {
    this.#refusals = new Map(
      selection.rules.filter(({ effect }) => effect === "refused").map((rule) => [rule.id, rule]),
    );
  }

  /** The rules for which the host lost the whole list, if it did. */
  faultOfAll(whole: Judgement, perTool: Judgement[]): string[] | undefined {
    const { tools, evidence } = this.seen;
    if (tools?.some(({ candidate }) => candidate)) return undefined;
    const causes = this.#causesAt([...perTool, whole]).filter((rule) => this.#refusals.get(rule)?.stopsList);
    if (causes.length > 0) return causes;
    if (!tools) return this.report(whole, LIVE_RULES.notConnected, "did not get the tools", evidence);
    const isOneCause =
      tools.filter(isForModel).length > 1 && perTool.some((each) => this.#causesAt([each]).length === 0);
    const what = `listed ${plural(tools.length, "tool")} and gave the model none`;
    return isOneCause ? this.report(whole, LIVE_RULES.dropped, what, evidence) : undefined;
  }

  fill(judgement: Judgement, tool: SeenTool | undefined, server: Server): void {
    const [{ id }, { verdicts }] = [this.seen, judgement.row];
    if (!tool) verdicts[id] = { verdict: "fine", ...verdicts[id], observed: { outcome: "unlisted" } };
    else if (tool.candidate) {
      // This version of the host takes the tool, whatever the tested one does.
      judgement.findings = judgement.findings.flatMap((finding) =>
        this.#predictsDrop(finding) ? withoutHost(finding, id) : finding,
      );
      verdicts[id] = verdictOn(tool, server, (...finding) => this.report(judgement, ...finding));
    } else if (isForModel(tool)) {
      const causes = this.#causesAt([judgement]);
      this.refuse(
        [judgement],
        causes.length > 0 ? causes : this.report(judgement, LIVE_RULES.dropped, "left the tool out"),
      );
    } else verdicts[id] = { verdict: "fine", observed: { outcome: "hidden" } };
  }

  refuse(judgements: Judgement[], rules: string[]): void {
    for (const { row } of judgements) {
      const observed = row.tool === undefined ? undefined : { outcome: "dropped" as const };
      row.verdicts[this.seen.id] = { verdict: "refused", rules, observed };
    }
  }

  /** Adds a finding, and returns its rule as a verdict lists it. */
  report(at: Judgement, rule: LintRule, what: string, evidence?: Evidence[]): string[] {
    const { id, title, version } = this.seen;
    const message = `${title} ${version} ${what}. ${rule.statement}`;
    const finding = { rule: rule.id, level: rule.level, message, help: advice([rule.help]), count: 1 };
    if (this.selection.isReported(rule.id)) at.findings.push({ ...finding, tool: at.row.tool, hosts: [id], evidence });
    return [rule.id];
  }

  /** A predicted finding names the cause of a drop and its fix, so the symptom needs none of its own. */
  #causesAt(judgements: Judgement[]): string[] {
    const causes = judgements
      .flatMap(({ findings }) => findings)
      .filter((finding) => this.#predictsDrop(finding) || (this.#ruleOf(finding) && finding.level === "error"));
    return [...new Set(causes.map(({ rule }) => rule))];
  }

  /** Rules from other sources hold for the vendor's API too, of which the stand-in shows nothing. */
  #predictsDrop(finding: Finding): boolean {
    return this.#ruleOf(finding)?.source?.basis === "observation";
  }

  #ruleOf({ rule, hosts }: Finding): LintRule | undefined {
    return hosts?.includes(this.seen.id) ? this.#refusals.get(rule) : undefined;
  }
}

function isForModel({ definition }: SeenTool): boolean {
  return isVisibleTo("model", definition);
}

export function observedColumn(id: string, observations: Observation[]): MatrixHost | undefined {
  const seen = observations.find((each) => each.id === id);
  return seen && { id, title: seen.title, observed: { version: seen.version, connected: seen.tools !== undefined } };
}

function withoutHost(finding: Finding, id: string): Finding[] {
  const hosts = finding.hosts?.filter((other) => other !== id) ?? [];
  return hosts.length > 0 ? [{ ...finding, hosts }] : [];
}

function verdictOn(
  { definition, candidate, call: made }: SeenTool,
  { beforeCutting }: Server,
  report: (rule: LintRule, what: string, evidence: Evidence[]) => string[],
): HostVerdict {
  const { namespace, name, description, inputSchema } = candidate?.offered ?? {};
  const receives = beforeCutting({ name: [namespace, name].filter(Boolean).join("__"), description, inputSchema });
  const differences = differencesIn(beforeCutting(definition), receives);
  const renamed = candidate?.bareName === definition.name ? undefined : candidate?.bareName;
  const call = made && {
    ...made,
    text: truncate(beforeCutting(made.text), LONGEST_RESULT),
    characters: made.arguments && made.text.length,
  };
  const outcome = renamed !== undefined ? "renamed" : differences.length > 0 ? "changed" : "kept";
  const observed: ObservedTool = {
    outcome,
    name: renamed,
    differences: differences.length > 0 ? differences : undefined,
    call,
  };
  const fault = call && CALL_FAULTS[call.outcome];
  const rules =
    fault &&
    report(
      ...fault,
      call.arguments
        ? [
            { label: "arguments", text: stringifyJson(beforeCutting(call.arguments)) },
            { label: "the model receives", text: call.text },
          ]
        : [{ label: "reason", text: call.text }],
    );
  const isChanged = outcome !== "kept" || call?.outcome === "cut";
  const verdict = fault?.[0].level === "error" ? "refused" : isChanged ? "changed" : "fine";
  return { verdict, rules, receives: outcome === "kept" ? undefined : receives, observed };
}

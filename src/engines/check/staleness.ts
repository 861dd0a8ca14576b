// Whether a run would have made a baseline's finding again, had the fault still been there.
import { ACCEPTED, type PartReport } from "../../base/report/report.js";
import { allowlist } from "../../services/config/allowlist.js";
import type { Entry, Search } from "../../services/config/baseline.js";
import { type RuleFilter, ruleFilter } from "../../services/config/select-rules.js";
import { isRevision } from "../../wire/protocol/revisions.js";
import { isRuleId, RULES } from "../../wire/protocol/rules/index.js";
import { judgedRules } from "../conformance/results.js";
import type { LintOptions } from "../lint/lint-contract.js";
import { select } from "../lint/selection.js";

type Options = LintOptions &
  RuleFilter & { allowTools?: string[]; newestOnly?: boolean; paths?: string[]; calls?: number };

export function searchOf(part: PartReport, options: Options): Search {
  const { kind, tests, errors, skipped, shard } = part;
  if (kind === "conformance") return conformanceSearch(part, options);
  // What else a run finds depends on these.
  const settings = {
    suite: options.paths,
    fuzz: ["--seed", part.seed, ...(options.calls ? ["--calls", options.calls] : [])],
  };
  const command = { suite: "run", load: "bench" }[kind as string] ?? kind;
  const name = [command, ...(kind === "suite" || kind === "fuzz" ? (settings[kind] ?? []) : [])].join(" ");
  const isKept = ruleFilter(options);
  const lintRules = kind === "lint" ? select(options).rules.map(({ id }) => id) : [];
  const isOwn = ({ rule, foundBy }: Entry): boolean => {
    if (foundBy === undefined) return !isRuleId(rule) && (lintRules.includes(rule) || rule.startsWith(`${kind}/`));
    return foundBy.split(" ")[0] === command && (kind !== "lint" || isRuleId(rule) || lintRules.includes(rule));
  };
  return {
    nameFor: () => name,
    wouldFind(entry) {
      if (errors > 0 || !isOwn(entry) || !isKept(entry.rule)) return "no";
      if (kind === "lint" || kind === "diff") return "surely";
      const fuzzed = kind === "fuzz" ? tests.filter(({ testId }) => (entry.tool ?? testId) === testId) : undefined;
      if (fuzzed?.length === 0) return "no";
      if (fuzzed?.some(({ status }) => status === "skipped")) return "perhaps";
      const own = kind === "app" ? tests.filter(({ testId }) => testId.startsWith(`${entry.tool}: `)) : [];
      if (kind === "app" && own.every(({ status }) => status === "skipped")) return "no";
      if (own.some(({ status, testId }) => status === "skipped" && !testId.endsWith("mode"))) return "perhaps";
      if (kind === "suite" && (shard || skipped > 0 || (entry.foundBy ?? name) !== name)) return "no";
      return entry.foundBy === name && kind !== "load" ? "surely" : "perhaps";
    },
  };
}

function conformanceSearch({ tests }: PartReport, { allowTools = [], newestOnly }: Options): Search {
  const nameOf = (suite = ""): string => `conformance ${isRevision(suite) ? suite : "of a trace"}`;
  const accepted = tests.filter(({ skipReason }) => skipReason === ACCEPTED);
  const broken = [...accepted, ...tests.filter(({ status, warning }) => status === "failed" || warning !== undefined)];
  return {
    nameFor: (rule) => nameOf(broken.find(({ testId }) => testId === rule)?.suite),
    wouldFind({ rule, tool, message, foundBy }) {
      if (!isRuleId(rule) || (tool !== undefined && RULES[rule].needs?.toolCall && !allowlist(allowTools)(tool)))
        return "no";
      const own = tests.filter(({ testId, suite }) => testId === rule && (foundBy ?? nameOf(suite)) === nameOf(suite));
      if (judgedRules(own).length === 0 && !own.some((test) => accepted.includes(test))) return "no";
      // An entry of 0.6.0 does not say in which revision it was found.
      return newestOnly && foundBy === undefined && message !== undefined ? "perhaps" : "surely";
    },
  };
}

import { advice } from "../../base/report/advice.js";
import type { Rule } from "../../base/report/finding.js";

/** What only a fuzzer finds. The rest of its findings are breaches of the protocol's rules. */
const catalogue = () =>
  ({
    "fuzz/crash": {
      level: "error",
      help: 'Catch the failure in the tool and return it with "isError": true. A crash takes every tool away from the host.',
    },
    "fuzz/hang": {
      level: "error",
      help: advice`Answer on every path. If the work is really this slow, report progress, or raise {maxTime}.`,
    },
    "fuzz/internal-error": {
      level: "error",
      help: 'Handle this input. If the tool cannot serve it, say why in a result with "isError": true.',
    },
    "fuzz/malformed-answer": { level: "error", help: "Answer with a result object, or with a JSON-RPC error." },
    "fuzz/escaped-exception": {
      level: "error",
      help: "Handle this input, refuse it with a message of your own, or rule it out in the inputSchema.",
    },
    "fuzz/never-succeeded": {
      level: "warning",
      help: advice`Give real values under toolArguments in workbench.config.yaml. The fuzz command also takes {arg key=value}.`,
    },
    "fuzz/lenient": {
      level: "note",
      help: "Many validators allow this. To be exact, refuse it, or say in the inputSchema that it is allowed.",
    },
    "fuzz/slow": {
      level: "note",
      help: advice`Raise {timeout}${advice`, or hold the parameter that sets the amount of work with {arg key=value}`}.`,
    },
    "fuzz/cut-short": {
      level: "note",
      help: advice`To try more, raise {calls}, or fix what was found. If time ran out, run fuzz with a larger {timeBudget}.`,
    },
  }) as const;

export type FuzzRuleId = keyof ReturnType<typeof catalogue>;

export function fuzzRule(id: FuzzRuleId): Rule {
  return { id, ...catalogue()[id] };
}

export function fuzzRules(): Rule[] {
  return (Object.keys(catalogue()) as FuzzRuleId[]).map(fuzzRule);
}

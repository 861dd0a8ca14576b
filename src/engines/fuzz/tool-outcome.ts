import { advice } from "../../base/report/advice.js";
import { type Finding, fails } from "../../base/report/finding.js";
import type { ProblemData } from "../../base/report/problem.js";
import type { TestResult } from "../../base/report/report.js";
import { plural } from "../../base/text/escape.js";
import { isHang } from "./faults.js";
import { type FuzzRuleId, fuzzRule } from "./rules.js";
import type { Tally } from "./tool-run.js";

export type ToolOutcome = Omit<TestResult, "testId" | "suite" | "durationMs">;

/** A tool that never answers may just need longer than we wait, so that is not proof of a hang. */
export function withoutDoubtfulHang(tool: string, tally: Tally): Tally {
  const hang = tally.failures.find(({ fault }) => isHang(fault) && !fault.seen.call.violation);
  if (tally.answered > 0 || (!hang && tally.abandoned === 0)) return tally;
  const silence: ProblemData = {
    code: "timeout",
    message: `No valid call of "${tool}" was answered. ${hang?.fault.what ?? tally.firstRefusal ?? ""}`.trimEnd(),
    help: advice`Either it always hangs, or it needs longer: raise {timeout} to find out.`,
    evidence: hang?.stderr,
  };
  return { ...tally, failures: tally.failures.filter((each) => each !== hang), problem: tally.problem ?? silence };
}

/** Notes on how much the run proves. */
export function remarksOn(tool: string, tally: Tally): Finding[] {
  const { calls, successes, abandoned, firstRefusal, cutShort, problem } = tally;
  const remark = (rule: FuzzRuleId, message: string, evidence?: Finding["evidence"]): Finding => {
    const { level, help } = fuzzRule(rule);
    return { rule, level, message, tool, evidence, help, count: 1 };
  };
  const mostlyThrows = tally.exceptions * 2 > tally.answered;
  const refusal = firstRefusal ? [{ label: "first answer", text: firstRefusal }] : undefined;
  const hostHelp = tally.needsHost && { help: advice`It asks the host for input. Add {root}, {sampling} or {elicit}.` };
  const hollow = `No valid call of "${tool}" succeeded, so little more than its checks was tested.`;
  const slow = `${plural(abandoned, "call")} of "${tool}" took too long to wait for. It was slow, and no hang was shown.`;
  return [
    successes === 0 && !problem && !mostlyThrows && { ...remark("fuzz/never-succeeded", hollow, refusal), ...hostHelp },
    abandoned > 0 && remark("fuzz/slow", slow),
    cutShort && {
      ...remark("fuzz/cut-short", `"${tool}" got only ${plural(calls, "call")}: ${cutShort}.`),
      ...(tally.isUnfinished && { level: "warning" as const }),
    },
  ].filter((each) => typeof each === "object");
}

/** A finding of level error fails its test. */
export function outcomeOf(findings: Finding[], problem?: ProblemData): ToolOutcome {
  const assertionResults = findings
    .filter((finding) => fails(finding))
    .map(({ rule, message }) => ({ assertion: { kind: rule }, passed: false, message }));
  if (problem) return { status: "error", assertionResults, error: problem.message, problem };
  return { status: assertionResults.length > 0 ? "failed" : "passed", assertionResults };
}

import { advice } from "../../base/report/advice.js";
import { type Finding, fails } from "../../base/report/finding.js";
import { ACCEPTED, erroredTest, failedAssertion, roundTime, type TestResult } from "../../base/report/report.js";
import { isRuleId, RULES, type RuleId } from "../../wire/protocol/rules/index.js";
import type { Folded } from "./causes.js";
import { CUT_SHORT, type Outcome } from "./run-steps.js";
import type { ServerUnderTest } from "./server-under-test.js";
import { BROWSING, CALLING, type Step } from "./steps.js";

/** All that is known once a revision has been checked. */
export interface Observed {
  server: ServerUnderTest;
  outcomes: Map<Step, Outcome>;
  exercised: ReadonlySet<RuleId>;
  findings: Finding[];
  /** The findings that the baseline accepts. */
  accepted: Finding[];
  explained: Folded["explained"];
}

export function testFor(id: RuleId, observed: Observed): TestResult {
  const { server, outcomes, findings } = observed;
  const outcome = [...outcomes].find(([step]) => step.rule === id)?.[1];
  const skipReason = whyNotJudged(id, outcome, observed);
  return ruleTest(id, server.revision, findings, { ...outcome, skipReason, strict: server.settings.strict });
}

/** A rule's result. A finding takes precedence over a problem, and a problem over a reason to skip. */
export function ruleTest(
  id: RuleId,
  suite: string,
  allFindings: Finding[],
  { durationMs = 0, problem, skipReason, strict }: Partial<Outcome> & { strict?: boolean },
): TestResult {
  const { statement: description, section } = RULES[id];
  const test = { testId: id, description, suite, section, durationMs: roundTime(durationMs), assertionResults: [] };
  const findings = allFindings.filter(({ rule, level }) => rule === id && level !== "note");
  const [first] = findings;
  if (findings.some((finding) => fails(finding, { strict })))
    return { ...test, status: "failed", assertionResults: findings.map(failedAssertion) };
  if (first) return { ...test, status: "passed", warning: first.message };
  if (problem) return { ...test, status: "error", error: problem.message, problem };
  return skipReason === undefined ? { ...test, status: "passed" } : { ...test, status: "skipped", skipReason };
}

/** The rules for which a baseline's entry may be stale. A note needs no entry, so one that it has does no harm. */
export function judgedRules(tests: TestResult[]): string[] {
  const judged = tests.filter(({ status }) => status === "passed" || status === "failed").map(({ testId }) => testId);
  return judged.filter((id) => !isRuleId(id) || RULES[id].level !== "note");
}

/** The error of a run in which every rule was skipped, or none. */
export function nothingJudged(tests: TestResult[], suite: string): TestResult[] {
  const [first] = tests;
  if (!first || tests.some(({ status, skipReason }) => status !== "skipped" || skipReason === ACCEPTED)) return [];
  return [
    erroredTest("(nothing judged)", suite, {
      code: "usage",
      message: "Every selected rule was skipped, so the run shows nothing.",
      help: advice`Select more rules, or remove the reason. {verbose} shows that of each.`,
      evidence: [{ label: first.testId, text: first.skipReason ?? "" }],
    }),
  ];
}

function whyNotJudged(id: RuleId, outcome: Outcome | undefined, observed: Observed): string | undefined {
  const { server, outcomes, exercised, accepted, explained } = observed;
  const { by, unchecked, needs: { capability, toolCall } = {} } = RULES[id];
  if (accepted.some(({ rule }) => rule === id)) return ACCEPTED;
  if (explained.has(id)) return `What it found is a symptom of ${explained.get(id)}.`;
  if (unchecked) return unchecked;
  if (by === "probe") return outcome ? outcome.skipReason : CUT_SHORT;
  const whyNoCall = toolCall ? outcomes.get(CALLING)?.skipReason : undefined;
  // The answer for a tool that does not exist says nothing about the tools that do.
  if (exercised.has(id)) return toolCall === "only" ? whyNoCall : undefined;
  if (server.obstacle || !outcomes.has(BROWSING)) return CUT_SHORT;
  const isDeclared =
    server.declares(capability ?? "") || server.declares("extensions", `io.modelcontextprotocol/${capability}`);
  if (capability && !isDeclared) return `The server does not declare ${capability}.`;
  return whyNoCall ?? "Nothing that the server sent exercised this rule.";
}

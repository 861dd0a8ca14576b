import type { Finding } from "../../base/report/finding.js";
import { isProblem } from "../../base/report/problem.js";
import { erroredTest, type SuiteResult, type TestResult } from "../../base/report/report.js";
import { isRuleId, RULE_IDS, RULES, type RuleId } from "../../wire/protocol/rules/index.js";
import { begin } from "./begin.js";
import { foldSymptoms } from "./causes.js";
import { Skip } from "./expect.js";
import { testFor } from "./results.js";
import type { FoundRevision, RevisionFinder } from "./revision-finder.js";
import { type Outcome, runSteps } from "./run-steps.js";
import { ServerUnderTest } from "./server-under-test.js";
import type { Step } from "./steps.js";
import { reopenedWithHost } from "./traffic/hosted.js";
import { keysOf, lists } from "./traffic/lists.js";

export interface RevisionResult {
  suite: SuiteResult;
  tests: TestResult[];
  findings: Finding[];
  /** The names that the server lists, if any tool is allowed. */
  tools?: string[];
}

export interface RevisionPlan {
  /** What the user selected. */
  selected: ReadonlySet<RuleId>;
  /** The rules to report on, even if they were not exercised. */
  own: ReadonlySet<RuleId>;
  /** Wire rules already reported for a newer revision. They are listed again only if exercised. */
  repeated: ReadonlySet<RuleId>;
}

/** A note on what a rule could not judge is reported with that rule. */
const QUALIFIES: { [Id in RuleId]?: RuleId } = { "tools/schemas-unchecked": "tools/schemas-valid" };

export async function checkRevision(
  found: FoundRevision,
  finder: RevisionFinder,
  assignment: RevisionPlan,
): Promise<RevisionResult> {
  const { selected, own, repeated } = assignment;
  const startedAt = performance.now();
  const server = new ServerUnderTest(found, finder);
  const { revision, transport, serverInfo, settings } = server;
  let outcomes = new Map<Step, Outcome>();
  let tools: string[] | undefined;
  try {
    await begin(server, found.opened);
    outcomes = await runSteps(server, new Set([...own, ...repeated]));
    if (settings.allowTools?.length && !server.obstacle) tools = await toolNames(server);
  } catch (error) {
    if (!settings.signal?.aborted) throw error;
  } finally {
    await server.close();
  }
  // A dead or hung server gives no answer to judge, so the selected rules would wrongly pass or be skipped.
  const isReported = (rule: RuleId): boolean =>
    selected.has(QUALIFIES[rule] ?? rule) || selected.has(rule) || rule === "jsonrpc/request-answered";
  const { findings: all, explained } = foldSymptoms(
    server.findings.filter(({ rule }) => isRuleId(rule) && isReported(rule)),
  );
  const accepted = all.filter((finding) => settings.screen?.accepts(finding));
  const findings = all.filter((finding) => !accepted.includes(finding));
  const { exercised } = server;
  const tests = RULE_IDS.flatMap((id) => {
    const isFound = all.some(({ rule, level }) => rule === id && level !== "note");
    const isAsked = !(RULES[id].advice && RULES[id].by === "wire") && (own.has(id) || repeated.has(id));
    if (!isFound && !isAsked) return [];
    const test = testFor(id, { server, outcomes, exercised, findings, accepted, explained });
    return isFound || own.has(id) || test.status !== "skipped" ? [test] : [];
  });
  const trafficProblem = [...outcomes].find(([{ rule }, { problem }]) => !rule && problem)?.[1].problem;
  // A server that could not be checked must not pass with only skips.
  const isWhole = server.obstacle?.code === "auth" && [...own].every((id) => id.startsWith("auth/"));
  const problem = isWhole ? undefined : (server.obstacle?.data ?? trafficProblem ?? server.unreadList);
  if (problem) tests.push(erroredTest("(cut short)", revision, problem));
  const durationMs = Math.round(performance.now() - startedAt);
  const suite = { name: revision, file: "", durationMs, transport, protocolVersion: revision, serverInfo };
  return { suite, tests, findings, tools };
}

/** If the list cannot be read, a test has already reported that. */
function toolNames(server: ServerUnderTest): Promise<string[] | undefined> {
  const listed = lists(server).then(async ({ tools }) => [...tools.items, ...((await reopenedWithHost(server)) ?? [])]);
  return listed.then(
    (items) => keysOf("tools", items),
    (error: unknown) => (error instanceof Skip || isProblem(error) ? undefined : Promise.reject(error)),
  );
}

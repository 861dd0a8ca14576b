import { advice } from "../../base/report/advice.js";
import { mergeFindings } from "../../base/report/finding.js";
import { isProblem, type ProblemData, usageProblem } from "../../base/report/problem.js";
import { buildReport, erroredTest, type Report, type TestResult, unreachableTest } from "../../base/report/report.js";
import { didYouMean } from "../../base/text/suggest.js";
import { signedIn } from "../../services/client/connect.js";
import { allowlist } from "../../services/config/allowlist.js";
import { selectRules } from "../../services/config/select-rules.js";
import { PROTOCOL_CHOICES, type Revision } from "../../wire/protocol/revisions.js";
import { appliesTo, RULE_IDS, RULES, type RuleId } from "../../wire/protocol/rules/index.js";
import { isHttpTarget, learnSecrets, type Target, urlFault } from "../../wire/target/target.js";
import { checkRevision, type RevisionPlan, type RevisionResult } from "./check-revision.js";
import { type Settings, settingsOf } from "./link/settings.js";
import type { ConformanceOptions } from "./options.js";
import { nothingJudged } from "./results.js";
import { RevisionFinder } from "./revision-finder.js";

/** Checks a server against the specification. It throws only for what is wrong with the options. */
export async function checkServer(target: Target, options: ConformanceOptions = {}): Promise<Report> {
  const startedAt = performance.now();
  const settings = settingsOf(options);
  checkOptions(settings);
  const selected = selectRules(RULE_IDS, settings);
  for (const id of selected) if (RULES[id].by === "trace") selected.delete(id);
  if (selected.size === 0) {
    throw usageProblem("The client's rules are judged only in a trace.", advice`Give one with {from TRACE}.`);
  }
  learnSecrets(settings.redactor, target);
  for (const values of Object.values(settings.toolArguments ?? {})) settings.redactor.addData(values);

  const parts: RevisionResult[] = [];
  const add = (part: RevisionResult): void => {
    parts.push(part);
    if (part.tests.length > 0) announce(part, parts, settings);
  };
  const addOwn = (name: string, tests: TestResult[]): void =>
    add({ suite: { name, file: "", durationMs: 0 }, tests, findings: [] });
  try {
    await checkRevisions(new RevisionFinder(await signedIn(target, settings), settings), { selected }, add);
  } catch (error) {
    if (!isProblem(error) || error.code === "usage") throw error;
    const problem = {
      ...error.data,
      unreachable: (error.data.unreachable !== false && parts.length === 0) || undefined,
    };
    if (!settings.signal?.aborted) addOwn("server", [unreachableTest("server", problem)]);
  }
  const judged = parts.flatMap(({ tests }) => tests);
  if (!settings.signal?.aborted && !judged.some(({ problem }) => problem?.unreachable)) {
    if (judged.length === 0) throw usageProblem("No selected rule applies to this server's transport and revisions.");
    const unmatched = unmatchedTools(parts, settings).map((problem) =>
      erroredTest("--allow-tools", "options", problem),
    );
    addOwn("options", unmatched.length > 0 ? unmatched : nothingJudged(judged, "options"));
  }
  const shown = parts.filter(({ tests }) => tests.length > 0);
  return buildReport({
    kind: "conformance",
    durationMs: Math.round(performance.now() - startedAt),
    suites: shown.map(({ suite }) => suite),
    tests: shown.flatMap(({ tests }) => tests),
    findings: mergeFindings(parts.flatMap(({ findings }) => findings)),
    strict: settings.strict || undefined,
    interrupted: settings.signal?.aborted || undefined,
  });
}

async function checkRevisions(
  finder: RevisionFinder,
  common: Pick<RevisionPlan, "selected">,
  add: (part: RevisionResult) => void,
): Promise<void> {
  let covered = new Set<RuleId>();
  const assign = (revision: Revision, isLead: boolean): RevisionPlan => {
    const { target } = finder;
    const transport = isHttpTarget(target) ? (target.transport ?? "streamable-http") : "stdio";
    const rules = [...common.selected].filter((id) => appliesTo(id, revision, transport));
    const own = new Set(rules.filter((id) => isLead || !covered.has(id)));
    return { ...common, own, repeated: new Set(rules.filter((id) => !own.has(id) && RULES[id].by === "wire")) };
  };
  const isWanted = (revision: Revision, isLead: boolean): boolean => {
    const { own, repeated } = assign(revision, isLead);
    return own.size + repeated.size > 0;
  };
  for await (const found of finder.revisions(isWanted)) {
    const assignment = assign(found.revision, found.isLead);
    covered = new Set([...(found.isLead ? [] : covered), ...assignment.own]);
    const result = await checkRevision(found, finder, assignment);
    add(result);
    // The same replicas serve the older revisions.
    if (finder.settings.signal?.aborted || result.findings.some(({ rule }) => rule === "http/session-affinity")) return;
  }
}

/** A rule's result needs all of a revision's traffic, so the tests of a suite finish together. */
function announce({ suite, tests }: RevisionResult, all: RevisionResult[], { onEvent }: Settings): void {
  onEvent?.({ type: "plan", suites: [suite.name], tests: all.reduce((sum, part) => sum + part.tests.length, 0) });
  onEvent?.({ type: "connected", suite });
  for (const test of tests) onEvent?.({ type: "finished", test });
  onEvent?.({ type: "ended", suite });
}

function checkOptions({ protocolVersion = "auto", allowOrigins = [] }: Settings): void {
  if (!PROTOCOL_CHOICES.includes(protocolVersion)) {
    throw usageProblem(`"${protocolVersion}" is not a protocol revision, "auto" or "legacy".`);
  }
  const fault = allowOrigins.map(urlFault).find(Boolean);
  if (fault) throw usageProblem(advice`{allowOrigin}: ${fault}`);
}

function unmatchedTools(parts: RevisionResult[], { allowTools = [] }: Settings): ProblemData[] {
  if (!parts.some(({ tools }) => tools?.length)) return [];
  const names = [...new Set(parts.flatMap(({ tools }) => tools ?? []))];
  return allowTools
    .filter((pattern) => !names.some(allowlist([pattern])))
    .map((pattern) => ({
      code: "usage",
      message: `No listed tool matches "${pattern}".`,
      help: didYouMean(pattern, names, "The tools are"),
    }));
}

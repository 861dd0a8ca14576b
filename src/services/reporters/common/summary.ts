import { textAt } from "../../../base/json/value.js";
import { advice } from "../../../base/report/advice.js";
import { type Coverage, isCovered } from "../../../base/report/coverage.js";
import { type Finding, LEVELS } from "../../../base/report/finding.js";
import {
  type Counts,
  countErrorFailures,
  countStrictFailures,
  countTests,
  isSuccess,
  lowCoverage,
  type PartReport,
  partsOf,
  type Report,
  type SuiteResult,
  type TestResult,
  uncheckedParts,
  unreportedFindings,
} from "../../../base/report/report.js";
import { formatDuration, plural } from "../../../base/text/escape.js";
import { type Explanation, explainFinding } from "./explain.js";

export const PRODUCT = "MCP Workbench";
const INTERRUPTED = "The run was interrupted, so it does not pass.";

export interface SuiteTests {
  suite: SuiteResult;
  tests: TestResult[];
}

/** Every suite with its tests. A test that names no listed suite gets one, so that no failure can drop out. */
export function testsBySuite(report: Report): SuiteTests[] {
  return partsOf(report).flatMap(({ suites, tests }) => {
    const groups = new Map(suites.map((suite): [string, SuiteTests] => [suite.name, { suite, tests: [] }]));
    for (const test of tests) {
      const group = groups.get(test.suite) ?? { suite: { name: test.suite, file: "", durationMs: 0 }, tests: [] };
      groups.set(test.suite, group);
      group.tests.push(test);
    }
    return [...groups.values()];
  });
}

/** The parts that a reader must be told apart: none, if there is only one. */
export function namedParts(report: Report): PartReport[] {
  const parts = partsOf(report);
  return parts.length > 1 ? parts : [];
}

export function verdictText(report: Report): string {
  if (!isSuccess(report)) return "Failed";
  if (isAllSkipped(report)) return "All skipped";
  return countWarned(report.tests) > 0 ? "Passed with warnings" : "Passed";
}

/** Where such a run does not fail, as in a shard, it must still not look like a pass. */
export function isAllSkipped({ skipped, total }: Counts): boolean {
  return total > 0 && skipped === total;
}

export function countsText({ tests }: Pick<Report, "tests">): string {
  const { passed, failed, errors, skipped, total } = countTests(tests);
  if (total === 0) return "no tests";
  const warned = countWarned(tests);
  return [
    failed && `${failed} failed`,
    errors && plural(errors, "error"),
    passed > warned && `${passed - warned} passed`,
    warned && `${warned} with a warning`,
    skipped && `${skipped} skipped`,
  ]
    .filter(Boolean)
    .join(", ");
}

/** How many of the tests that passed have a warning. */
export function countWarned(tests: readonly TestResult[]): number {
  return tests.filter(({ warning }) => warning).length;
}

/** Facts about a run besides its counts. They contain none of the server's text. */
export function runFacts({ tests, findings, snapshotsUpdated, durationMs }: Report): string[] {
  const flaky = tests.filter(isFlaky).length;
  return [
    flaky > 0 && `${flaky} passed on a retry`,
    findings.length > 0 && plural(findings.length, "finding"),
    snapshotsUpdated > 0 && `${plural(snapshotsUpdated, "snapshot")} updated`,
    formatDuration(durationMs),
  ].filter((fact) => fact !== false);
}

export function isFlaky({ status, earlierAttempts = [] }: TestResult): boolean {
  return status === "passed" && earlierAttempts.length > 0;
}

export function connectionText({ serverInfo, transport, protocolVersion }: SuiteResult): string {
  const server = [textAt(serverInfo, "name"), textAt(serverInfo, "version")].filter(Boolean).join(" ");
  return [server, transport, protocolVersion].filter(Boolean).join(" · ");
}

/** Most severe first. */
export function sortedFindings({ findings }: Pick<Report, "findings">): Finding[] {
  return findings.toSorted((a, b) => LEVELS.indexOf(a.level) - LEVELS.indexOf(b.level));
}

/** Why a run failed, where its counts do not say. It holds none of the server's text. */
export function reasonsText(report: Report): string | undefined {
  const [errors, strict] = [countErrorFailures(report), countStrictFailures(report)];
  const reasons = [
    errors > 0 && `${plural(errors, "finding")} of level error failed the run.`,
    strict > 0 && advice`${plural(strict, "finding")} failed the run because of {strict}.`,
    ...explainUnfinished(report).map(({ message }) => message),
  ];
  return reasons.filter(Boolean).join(" ") || undefined;
}

export function coverageText({ percent, covered, total }: Coverage): string {
  return `${percentText(percent)} (${covered} of ${total})`;
}

/** Rounded down, so that a shortfall never reads as the minimum itself. */
export function percentText(percent: number): string {
  return `${Math.floor(percent * 10) / 10}%`;
}

export function explainLowCoverage(report: Report): (Explanation & { server: string })[] {
  const low = partsOf(report).flatMap((part) => lowCoverage(part).map((coverage) => ({ coverage, part })));
  return low.map(({ coverage, part }) => {
    const { server, items, incomplete } = coverage;
    const unused = items.filter((item) => !isCovered(item)).map(({ kind, name }) => `${kind} ${name}`);
    return {
      name: "coverage/minimum",
      server,
      message: `Coverage of ${server} is ${coverageText(coverage)}, below the minimum of ${part.minCoverage}%.`,
      help: incomplete ?? "Add tests for what is not covered yet, or lower the minimum.",
      evidence: unused.length > 0 ? [{ label: "not covered", text: unused.join("\n") }] : [],
    };
  });
}

/** Why a run has no verdict on the server, if it has none. */
export function explainUnfinished(report: Report): Explanation[] {
  if (report.interrupted) return [{ name: "run/interrupted", message: INTERRUPTED, evidence: [] }];
  const isOfSeveral = namedParts(report).length > 0;
  return uncheckedParts(report).map(({ kind }) => ({
    name: "run/nothing-checked",
    message: `Nothing was checked${isOfSeveral ? ` by ${kind}` : ""}, so the run does not pass.`,
    evidence: [],
  }));
}

/** All that fails a run besides its tests. */
export function explainRun(report: Report): Explanation[] {
  return [
    ...explainUnfinished(report),
    ...unreportedFindings(report).map(explainFinding),
    ...explainLowCoverage(report),
  ];
}

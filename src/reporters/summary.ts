import { textAt } from "../json/value.js";
import type { Coverage } from "../report/coverage.js";
import { type Finding, LEVELS, type Level } from "../report/finding.js";
import {
  type Counts,
  countErrorFailures,
  countStrictFailures,
  failsRun,
  isNothingChecked,
  isSuccess,
  lowCoverage,
  type Report,
  type SuiteResult,
  type TestResult,
} from "../report/report.js";
import { formatDuration, plural } from "../text/escape.js";
import type { Explanation } from "./explain.js";

export const PRODUCT = "MCP Workbench";
export const NOTHING_CHECKED = "Nothing was checked, so the run does not pass.";

export interface SuiteTests {
  suite: SuiteResult;
  tests: TestResult[];
}

/** Every suite with its tests. A test that names no listed suite gets one, so that no failure can drop out. */
export function testsBySuite(report: Report): SuiteTests[] {
  const groups = new Map(report.suites.map((suite): [string, SuiteTests] => [suite.name, { suite, tests: [] }]));
  for (const test of report.tests) {
    const group = groups.get(test.suite) ?? { suite: { name: test.suite, file: "", durationMs: 0 }, tests: [] };
    groups.set(test.suite, group);
    group.tests.push(test);
  }
  return [...groups.values()];
}

export function verdictText(report: Report): string {
  if (!isSuccess(report)) return "Failed";
  return isAllSkipped(report) ? "All skipped" : "Passed";
}

/** Where such a run does not fail, as in a shard, it must not look like a pass either. */
export function isAllSkipped({ skipped, total }: Counts): boolean {
  return total > 0 && skipped === total;
}

export function countsText({ passed, failed, errors, skipped, total }: Counts): string {
  if (total === 0) return "no tests";
  const parts = [failed && `${failed} failed`, errors && plural(errors, "error"), passed && `${passed} passed`];
  return [...parts, skipped && `${skipped} skipped`].filter(Boolean).join(", ");
}

/** What there is to say of a run besides its counts. It holds none of the server's text. */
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

/** The gravest first. */
export function sortedFindings({ findings }: Report): Finding[] {
  return findings.toSorted((a, b) => LEVELS.indexOf(a.level) - LEVELS.indexOf(b.level));
}

/** For formats whose only verdict is the level: a warning that fails the run is an error there. */
export function effectiveLevel(finding: Finding, report: Report): Level {
  return failsRun(finding, report) ? "error" : finding.level;
}

export function strictText(report: Report): string | undefined {
  const [errors, strict] = [countErrorFailures(report), countStrictFailures(report)];
  const reasons = [
    errors > 0 && `${plural(errors, "finding")} of level error failed the run.`,
    strict > 0 && `${plural(strict, "finding")} failed the run because of --strict.`,
    !report.interrupted && isNothingChecked(report) && NOTHING_CHECKED,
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
  return lowCoverage(report).map((coverage) => {
    const { server, items, incomplete } = coverage;
    const unused = items.filter(({ calls }) => calls === 0).map(({ kind, name }) => `${kind} ${name}`);
    return {
      name: "coverage/minimum",
      server,
      message: `Coverage of ${server} is ${coverageText(coverage)}, below the minimum of ${report.minCoverage}%.`,
      help: incomplete ?? "Add tests for what is not used yet, or lower the minimum.",
      evidence: unused.length > 0 ? [{ label: "never used", text: unused.join("\n") }] : [],
    };
  });
}

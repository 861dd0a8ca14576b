import type { Finding, Level } from "../../../../src/base/report/finding.js";
import { LEVELS } from "../../../../src/base/report/finding.js";
import type { MatrixRow } from "../../../../src/base/report/host-matrix.js";
import type { PartReport, SuiteResult } from "../../../../src/base/report/report.js";
import { groupBy } from "../../../../src/base/util/group-by.js";
import type { TestRow } from "../../../../src/faces/web/runs/run.js";
import { groupedChanges } from "../../../../src/services/reporters/common/changes.js";

/** An entry's outcome, worst first. */
export const OUTCOMES = ["failed", "warning", "note", "passed", "skipped"] as const;
export type Outcome = (typeof OUTCOMES)[number];

const OF_LEVEL: Record<Level, Outcome> = { error: "failed", warning: "warning", note: "note" };

interface Common {
  /** The same in the next run, so that the selection stays. */
  key: string;
  outcome: Outcome;
}

export interface TestEntry extends Common {
  kind: "test";
  row: TestRow;
  /** Among the run's tests. */
  index: number;
  /** Those that are about this test: a rule's in conformance, a tool's in lint. */
  findings: Finding[];
  matrix?: MatrixRow;
}

export interface FindingEntry extends Common {
  kind: "finding";
  finding: Finding;
}

export type Entry = TestEntry | FindingEntry;

export interface Group {
  /** A suite's name, a level of change, or the findings that belong to no test. */
  heading: { suite: string; facts?: SuiteResult } | { changes: Level } | "findings" | undefined;
  entries: Entry[];
}

/** The rows of the part at `at`, in groups. Each finding shows once at least: with its test, or by itself. */
export function groupsOf(rows: TestRow[], part: PartReport | undefined, at: number): Group[] {
  const all = (part?.findings ?? []).toSorted((a, b) => LEVELS.indexOf(a.level) - LEVELS.indexOf(b.level));
  // A comparison's findings say all that its tests do.
  if (part?.kind === "diff")
    return [...groupBy(groupedChanges(all), ({ level }) => level).values()].map((findings) => ({
      heading: { changes: findings[0].level },
      entries: findings.map(findingEntry),
    }));
  const matrix = part?.hostMatrix;
  const bySubject = groupBy(all, matrix ? ({ tool }) => String(JSON.stringify(tool)) : ({ rule }) => rule);
  const seen = new Map<string, number>();
  const own = [...rows.entries()].filter(([, row]) => (row.part ?? 0) === at);
  const tests = own.map(([index, row], position): TestEntry => {
    const line = matrix?.rows[position];
    const isJudged = row.section !== undefined && (row.status === "failed" || row.warning !== undefined);
    const subject = line ? String(JSON.stringify(line.tool)) : isJudged ? row.testId : undefined;
    const findings = (subject !== undefined && bySubject.get(subject)) || [];
    const name = `${row.suite}\n${row.testId}`;
    seen.set(name, (seen.get(name) ?? 0) + 1);
    const key = `${name}\n${seen.get(name)}`;
    return { kind: "test", key, outcome: outcomeOf(row, findings), row, index, findings, matrix: line };
  });
  const shown = new Set(tests.flatMap(({ findings }) => findings));
  const rest = all.filter((finding) => !shown.has(finding));
  const facts = new Map(part?.suites.map((suite) => [suite.name, suite]));
  return [
    ...[...groupBy(tests, ({ row }) => row.suite)].map(([suite, entries]) => ({
      heading: matrix ? undefined : { suite, facts: facts.get(suite) },
      entries,
    })),
    { heading: "findings", entries: rest.map(findingEntry) },
  ];
}

export function outcomeOf({ status, warning }: TestRow, findings: Finding[] = []): Outcome {
  if (status === "failed" || status === "error") return "failed";
  if (status === "skipped") return "skipped";
  return warning !== undefined || findings.some(({ level }) => level !== "note") ? "warning" : "passed";
}

export function searchTextOf(entry: Entry): string {
  if (entry.kind === "finding") return `${entry.finding.rule} ${entry.finding.message}`;
  const { testId, suite, description = "", section = "" } = entry.row;
  return `${testId} ${description} ${section} ${suite} ${entry.findings.map(({ rule }) => rule).join(" ")}`;
}

function findingEntry(finding: Finding, index: number): FindingEntry {
  const key = `${finding.rule}\n${finding.level}\n${index}`;
  return { kind: "finding", key, outcome: OF_LEVEL[finding.level], finding };
}

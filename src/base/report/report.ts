import type { Json, JsonObject } from "../json/value.js";
import type { Coverage } from "./coverage.js";
import type { Finding, Level } from "./finding.js";
import type { HostMatrix } from "./host-matrix.js";
import type { Load } from "./load.js";
import type { Evidence, Location, ProblemData } from "./problem.js";

export const REPORT_VERSION = 1;

/** `failed`: an assertion did not hold. `error`: there was no answer to judge. */
export type Status = "passed" | "failed" | "skipped" | "error";

export interface AssertionResult {
  /** As written in the suite: `kind`, perhaps `label`, and the kind's own keys. */
  assertion: JsonObject;
  passed: boolean;
  actual?: Json;
  /** The rest explains a failure, except that a pass may carry a `message` as a note. */
  expected?: Json;
  message?: string;
  help?: string;
  /** Lines that start with `+`, `-` or `~`. */
  diff?: string;
  location?: Location;
}

/** One message on the wire, cut to a readable length. */
export interface FrameExcerpt {
  from: "client" | "server";
  /** Since the test began. */
  timeMs: number;
  text: string;
}

export interface Attempt {
  status: Status;
  durationMs: number;
  assertionResults: AssertionResult[];
  /** Set whenever the act threw, even if the test expected that and passed. */
  error?: string;
}

export interface TestResult extends Attempt {
  testId: string;
  description?: string;
  /** The `name` of the entry in `Report.suites` that the test belongs to. */
  suite: string;
  location?: Location;
  /** For a test that is a rule: its section of the specification. A finding then explains its failure. */
  section?: string;
  /** Why a test that passed is no plain pass: it would fail with `--strict`. */
  warning?: string;
  skipReason?: string;
  /** In a test of several requests, the one at which it ended, from 1. */
  step?: number;
  /** `error` as data. */
  problem?: ProblemData;
  rawResult?: Json;
  /** What the server wrote to stderr during a test that did not pass. */
  evidence?: Evidence[];
  /** Kept for tests that did not pass, and for all tests when a reporter shows frames. */
  frames?: FrameExcerpt[];
  /** The attempts before this one, if the test was retried. */
  earlierAttempts?: Attempt[];
}

/** One file, run on one connection. */
export interface SuiteResult {
  /** Unique in a report: the file, followed by the revision if the file ran in several. */
  name: string;
  file: string;
  durationMs: number;
  /** These three are absent if no connection was made. */
  transport?: string;
  protocolVersion?: string;
  serverInfo?: JsonObject;
}

/** What every engine that gives a verdict returns, and all that a reporter reads. A face masks it before it is shown. */
export interface Report {
  schemaVersion: typeof REPORT_VERSION;
  passed: number;
  failed: number;
  skipped: number;
  errors: number;
  total: number;
  durationMs: number;
  /** Baselines written because of `--update-snapshots`. */
  snapshotsUpdated: number;
  suites: SuiteResult[];
  tests: TestResult[];
  findings: Finding[];
  /** One entry for each distinct server. */
  coverage?: Coverage[];
  /** From `lint`: what each host does with each tool. */
  hostMatrix?: HostMatrix;
  /** From `bench`, if it came to measuring. */
  load?: Load;
  /** Findings of level warning fail the run, as errors always do. */
  strict?: boolean;
  /** The percentage that every entry of `coverage` must reach. */
  minCoverage?: number;
  /** Set on one part of a split run, which `merge` puts together again. */
  shard?: Shard;
  /** From the fuzzer: what `--seed` takes to make the same calls again. */
  seed?: string;
  /** Set by `diff`, whose findings say all that its tests do. */
  comparison?: Comparison;
  /** The run was stopped from outside, as by Ctrl-C. */
  interrupted?: true;
}

export interface Comparison {
  /** The names of the two sides. */
  before: string;
  after: string;
  /** The lowest level of finding that fails its test. */
  failOn: Level | "never";
  /** The places at which a side holds a mask. What it hides is not compared. */
  notCompared?: string[];
}

export interface Shard {
  /** From 1. */
  index: number;
  total: number;
  /** The names of all suites of the whole run, in order. */
  plan: string[];
  /** `--ids` and `--tags`, sorted, if either was given. */
  filters?: { ids?: string[]; tags?: string[] };
}

export type Counts = Pick<Report, "passed" | "failed" | "skipped" | "errors" | "total">;

export function countTests(tests: readonly TestResult[]): Counts {
  const count = (status: Status): number => tests.filter((test) => test.status === status).length;
  return {
    passed: count("passed"),
    failed: count("failed"),
    skipped: count("skipped"),
    errors: count("error"),
    total: tests.length,
  };
}

type Parts = Pick<Report, "suites" | "tests" | "findings" | "durationMs"> & Partial<Report>;

export function buildReport({ durationMs, snapshotsUpdated = 0, ...parts }: Parts): Report {
  return { schemaVersion: REPORT_VERSION, ...countTests(parts.tests), durationMs, snapshotsUpdated, ...parts };
}

export function isFailure({ status }: Attempt): boolean {
  return status === "failed" || status === "error";
}

/** The verdict on a whole run. */
export function isSuccess(report: Report): boolean {
  if (report.interrupted || isNothingChecked(report)) return false;
  return !report.tests.some(isFailure) && failingFindings(report).length === 0 && lowCoverage(report).length === 0;
}

/** The reason for skipping a rule that was checked all the same. */
export const ACCEPTED = "It is broken, and the baseline accepts that.";

/** A shard may be left with nothing to do, which `merge` judges. Two empty contracts have still been compared. */
export function isNothingChecked({ tests, shard, comparison }: Report): boolean {
  if (shard || comparison) return false;
  return tests.every(({ status, skipReason }) => status === "skipped" && skipReason !== ACCEPTED);
}

export function failsRun({ level }: Finding, { strict, comparison }: Report): boolean {
  // There `failOn` has decided which findings fail their tests.
  if (comparison) return false;
  return level === "error" || (level === "warning" && strict === true);
}

export function failingFindings(report: Report): Finding[] {
  return report.findings.filter((finding) => failsRun(finding, report));
}

/** The failing findings that no failed test reports. A check fails a test for each, where a suite does not. */
export function unreportedFindings(report: Report): Finding[] {
  const failures = report.tests.filter(isFailure).flatMap(({ assertionResults }) => assertionResults);
  const reported = failures.map(({ message }) => message).join("\n");
  return failingFindings(report).filter(({ message }) => !reported.includes(message));
}

/** How many findings fail the run only because of `--strict`. */
export function countStrictFailures(report: Report): number {
  return failingFindings(report).filter(({ level }) => level !== "error").length;
}

/** How many findings of level error fail a run in which no test did. */
export function countErrorFailures(report: Report): number {
  return report.failed + report.errors > 0 ? 0 : failingFindings(report).length - countStrictFailures(report);
}

export function lowCoverage({ coverage = [], minCoverage = 0, shard }: Report): Coverage[] {
  // A shard has run only some of the tests, so the minimum waits for the merge.
  return shard ? [] : coverage.filter(({ percent }) => percent < minCoverage);
}

/** An assertion's display name: its label, else its kind. */
export function assertionName({ assertion }: AssertionResult): string {
  return String(assertion.label ?? assertion.kind);
}

export function roundTime(milliseconds: number): number {
  return Math.round(milliseconds * 100) / 100;
}

/** The test that holds the fatal problem of a command. */
export const STOPPED_ID = "(stopped)";
export const UNREACHABLE_ID = "(connect)";

/** The one error that stands for a suite whose server could not be reached. */
export function unreachableTest(suite: string, problem: ProblemData, location?: Location): TestResult {
  return erroredTest(UNREACHABLE_ID, suite, problem, location);
}

export function erroredTest(testId: string, suite: string, problem: ProblemData, location?: Location): TestResult {
  return {
    testId,
    suite,
    status: "error",
    durationMs: 0,
    assertionResults: [],
    error: problem.message,
    problem,
    location,
  };
}

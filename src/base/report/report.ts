import type { Json, JsonObject } from "../json/value.js";
import type { Coverage } from "./coverage.js";
import { type Finding, fails, type Level } from "./finding.js";
import type { HostMatrix } from "./host-matrix.js";
import type { Load } from "./load.js";
import type { Evidence, Location, ProblemData } from "./problem.js";
import { isSameFinding } from "./same-finding.js";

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
  /** The role of its suite that it ran as. */
  role?: string;
  /** For a test that is a rule: its section of the specification. A finding then explains its failure. */
  section?: string;
  /** Why a test that passed has a warning: it would fail with `--strict`. */
  warning?: string;
  skipReason?: string;
  /** In a test of several requests, the one at which it ended, from 1. */
  step?: number;
  /** `error` as data. */
  problem?: ProblemData;
  rawResult?: Json;
  /** What the server wrote to stderr during a test that did not pass. */
  evidence?: Evidence[];
  /** What the server threw during a test that did not pass. `place` is `file:line`. */
  exception?: { type?: string; message: string; place?: string };
  /** Kept for tests that did not pass, and for all tests when a reporter shows frames. */
  frames?: FrameExcerpt[];
  /** The attempts before this one, if the test was retried. */
  earlierAttempts?: Attempt[];
  /** Of the view that the test rendered: a PNG, in Base64. */
  screenshot?: string;
  part?: number;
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
  /** From a check of all a host's servers: its server's key in the config. */
  server?: string;
  part?: number;
}

/** What a check has to tell besides its tests and findings, and the terms on which it is judged. */
interface Detail {
  durationMs: number;
  /** Snapshots written because of `--update-snapshots`. */
  snapshotsUpdated: number;
  /** Findings of level warning fail the check, as errors always do. */
  strict?: boolean;
  /** From suites: one entry for each distinct server. */
  coverage?: Coverage[];
  /** The percentage that every entry of `coverage` must reach. */
  minCoverage?: number;
  /** Set on one share of a split run, which `merge` puts together again. */
  shard?: Shard;
  /** From `lint`: what each host does with each tool. */
  hostMatrix?: HostMatrix;
  /** From `diff`, whose findings say all that its tests do. */
  comparison?: Comparison;
  /** From the fuzzer: what `--seed` takes to make the same calls again. */
  seed?: string;
  /** From `bench`, if it got as far as measuring. */
  load?: Load;
  /** How many findings the baseline accepted. */
  accepted?: number;
}

interface SharedFinding extends Finding {
  /** In a report of several parts, the indexes of the later ones that met it too. */
  alsoIn?: number[];
}

/** One check that ran. */
export interface Part extends Detail {
  kind: "suite" | "conformance" | "lint" | "diff" | "fuzz" | "load" | "launch" | "app";
}

/** Something that `check` left out. */
export interface Gap {
  kind: "calls" | "read-only-calls" | "project" | "suite" | "contract" | "revisions" | "views";
  /** How many tools were not allowed. */
  count?: number;
  /** The command line that would check it. */
  command: string;
}

/**
 * What every check returns, and all that a reporter reads. A face masks it before it is shown.
 * The detail of its parts is repeated at the top, for programs. Our own code reads it through `partsOf`.
 */
export interface Report extends Detail {
  schemaVersion: typeof REPORT_VERSION;
  passed: number;
  failed: number;
  skipped: number;
  errors: number;
  total: number;
  suites: SuiteResult[];
  tests: TestResult[];
  findings: SharedFinding[];
  /** Of several, each suite, test and finding has the index of its own in `part`. Reports stored by 0.6.0 have none. */
  parts?: Part[];
  /** Only `check` has this, and its report is shown as an overview. */
  notChecked?: Gap[];
  /** From a check of all a host's servers. */
  hostConfig?: HostConfigSummary;
  /** The run was stopped from outside, as by Ctrl-C. */
  interrupted?: true;
}

export interface HostConfigSummary {
  host: string;
  file: string;
  /** One that could not be listed has no figures. */
  servers: { name: string; disabled?: true; tools?: number; tokens?: number }[];
  /** An estimate, for the tools and instructions of all that were listed. */
  tokens: number;
}

/** A part as a report of its own, with only its suites, tests and findings. */
export type PartReport = Report & Part;

export interface Comparison {
  /** The names of the two sides. */
  before: string;
  after: string;
  /** The lowest level of finding that fails its test. */
  failOn: Level | "never";
  /** The paths at which either side is masked. Masked values are not compared. */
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

type Contents = Pick<Report, "suites" | "tests" | "findings" | "durationMs" | "interrupted"> & Partial<Part>;

/** The report of one check. Without a `kind` it has no part, as when a command stopped before any check ended. */
export function buildReport({ kind, suites, tests, findings, interrupted, ...given }: Contents): Report {
  const detail = { ...given, snapshotsUpdated: given.snapshotsUpdated ?? 0 };
  const parts = kind ? [{ kind, ...detail }] : [];
  const results = { suites, tests, findings, ...(interrupted && { interrupted }) };
  return { schemaVersion: REPORT_VERSION, ...countTests(tests), ...results, ...detail, parts };
}

/** One report of several, each part keeping its own verdict. By default they are taken to have run in turn. */
export function joinReports(reports: readonly Report[], durationMs?: number): Report {
  const all = reports.flatMap(partsOf);
  const parts = all.map((report) => ({ kind: report.kind, ...detailOf(report) }));
  const gather = <T>(list: (report: Report) => T[]): T[] =>
    all.flatMap((report, part) => list(report).map((item) => ({ ...item, part })));
  const sum = (key: "durationMs" | "snapshotsUpdated" | "accepted"): number =>
    all.reduce((total, each) => total + (each[key] ?? 0), 0);
  const whole = buildReport({
    ...(Object.assign({}, ...all.map(detailOf).reverse()) as Detail),
    durationMs: durationMs ?? roundTime(sum("durationMs")),
    snapshotsUpdated: sum("snapshotsUpdated"),
    accepted: sum("accepted") || undefined,
    suites: gather(({ suites }) => suites),
    tests: gather(({ tests }) => tests),
    findings: oncePerCause(gather(({ findings }) => findings)),
    interrupted: all.find(({ interrupted }) => interrupted)?.interrupted,
  });
  return { ...whole, parts };
}

/** A finding that several parts met stays in the first, and lists the others. */
function oncePerCause(findings: SharedFinding[]): SharedFinding[] {
  const byRule = new Map<string, SharedFinding[]>();
  return findings.filter((finding) => {
    const { rule, level, tool, server, part = 0, evidence = [] } = finding;
    const key = JSON.stringify([rule, level, tool, server]);
    const earlier = byRule.get(key) ?? [];
    byRule.set(key, earlier);
    finding.alsoIn = undefined;
    const same = earlier.find(
      (other) => other.part !== part && !other.alsoIn?.includes(part) && isSameFinding(other, finding),
    );
    if (!same) return earlier.push(finding);
    const more = evidence.filter(({ label }) => !same.evidence?.some((known) => known.label === label));
    if (more.length > 0) same.evidence = [...(same.evidence ?? []), ...more];
    same.alsoIn = [...(same.alsoIn ?? []), part];
    same.arguments ??= finding.arguments;
    same.hosts ??= finding.hosts;
    return false;
  });
}

const OPTIONAL_DETAIL = [
  "strict",
  "coverage",
  "minCoverage",
  "shard",
  "hostMatrix",
  "comparison",
  "seed",
  "load",
  "accepted",
] as const;

function detailOf(report: Report): Detail {
  const optional = OPTIONAL_DETAIL.filter((key) => report[key] !== undefined).map((key) => [key, report[key]]);
  return { durationMs: report.durationMs, snapshotsUpdated: report.snapshotsUpdated, ...Object.fromEntries(optional) };
}

/** Never empty. Whatever shows or judges a report loops over these. */
export function partsOf(report: Report): PartReport[] {
  const { parts = [], interrupted } = report;
  if (parts.length <= 1) return [{ ...report, kind: parts[0]?.kind ?? storedKind(report) }];
  return parts.map((part, index) => {
    const own = <T extends Pick<SharedFinding, "part" | "alsoIn">>(all: T[]): T[] =>
      all.filter((item) => (item.part ?? 0) === index || item.alsoIn?.includes(index));
    const results = { suites: own(report.suites), tests: own(report.tests), findings: own(report.findings) };
    return { ...buildReport({ ...part, ...results, interrupted }), kind: part.kind };
  });
}

/** A report without parts is of one check, which its fields give away. */
function storedKind({ hostMatrix, comparison, load, seed, tests }: Report): Part["kind"] {
  if (hostMatrix) return "lint";
  if (comparison) return "diff";
  if (load) return "load";
  if (seed !== undefined) return "fuzz";
  return tests.some(({ section }) => section) ? "conformance" : "suite";
}

export function isFailure({ status }: Attempt): boolean {
  return status === "failed" || status === "error";
}

/** The verdict on a whole run, or on one of its parts. */
export function isSuccess(report: Report): boolean {
  if (report.interrupted || report.tests.some(isFailure) || uncheckedParts(report).length > 0) return false;
  return failingFindings(report).length === 0 && lowCoverage(report).length === 0;
}

/** The skip reason for a rule whose findings the baseline accepts. It still counts as checked. */
export const ACCEPTED = "It is broken, and the baseline accepts that.";

/** A shard may have nothing to run, which `merge` decides on. Two empty contracts still count as compared,
 * and a launch that failed is only a note. */
export function uncheckedParts(report: Report): PartReport[] {
  const isIdle = ({ status, skipReason }: TestResult): boolean => status === "skipped" && skipReason !== ACCEPTED;
  return partsOf(report).filter(
    ({ kind, shard, tests }) => !shard && kind !== "diff" && kind !== "launch" && tests.every(isIdle),
  );
}

export function isNothingChecked(report: Report): boolean {
  return uncheckedParts(report).length === partsOf(report).length;
}

/** Whether a finding fails, on the terms of the part that it is in. */
export function failsRun(finding: Finding, report: Report): boolean {
  const { parts = [] } = report;
  const { strict, comparison } = (parts.length > 1 && parts[finding.part ?? 0]) || report;
  return fails(finding, { strict, failOn: comparison?.failOn });
}

/** Those of a diff are left out, as its tests say the same. */
export function failingFindings(report: Report): Finding[] {
  const parts = partsOf(report).filter(({ kind }) => kind !== "diff");
  return parts.flatMap((part) => part.findings.filter((finding) => failsRun(finding, part)));
}

/** The failing findings that no failed test reports. A check fails a test for each finding; a suite does not. */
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

export function lowCoverage(report: Report): Coverage[] {
  // A shard has run only some of the tests, so the minimum waits for the merge.
  return partsOf(report).flatMap(({ coverage = [], minCoverage = 0, shard }) =>
    shard ? [] : coverage.filter(({ percent }) => percent < minCoverage),
  );
}

/** An assertion's display name: its label, else its kind. */
export function assertionName({ assertion }: AssertionResult): string {
  return String(assertion.label ?? (assertion.not === true ? `not ${assertion.kind}` : assertion.kind));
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

export function failedAssertion({ rule, message, help }: Finding): AssertionResult {
  return { assertion: { kind: "rule", label: rule }, passed: false, message, help };
}

import { availableParallelism } from "node:os";
import { mergeCoverage } from "../../../base/report/coverage.js";
import type { ProgressEvent } from "../../../base/report/events.js";
import { mergeFindings } from "../../../base/report/finding.js";
import { usageProblem } from "../../../base/report/problem.js";
import {
  buildReport,
  type Report,
  roundTime,
  type SuiteResult,
  type TestResult,
  UNREACHABLE_ID,
} from "../../../base/report/report.js";
import { Redactor } from "../../../base/secrets/redact.js";
import { groupBy } from "../../../base/util/group-by.js";
import { addressOf } from "../../../wire/target/launch-of.js";
import { learnSecrets } from "../../../wire/target/target.js";
import { stopServer } from "../../../wire/transport/started/holds.js";
import type { Suite, Test } from "../model.js";
import { SnapshotStore } from "../snapshots.js";
import type { RunOptions } from "./options.js";
import { type Job, planJobs } from "./plan.js";
import { type JobResult, JobRunner, type Run } from "./run-job.js";
import { inPool, schedule } from "./schedule.js";
import { checkFilters } from "./select.js";
import { withTempDir } from "./temp-dir.js";

/** Runs loaded suites. It throws only for what is wrong before any server starts; the rest is in the Report. */
export async function runSuites(suites: readonly Suite[], given: RunOptions = {}): Promise<Report> {
  const startedAt = performance.now();
  const options = { ...given, coverage: given.coverage || given.minCoverage !== undefined };
  const {
    redactor = new Redactor(),
    concurrency = 1,
    workers = Math.min(4, Math.max(2, availableParallelism())),
  } = options;
  if (!(concurrency >= 1 && workers >= 1)) throw usageProblem("concurrency and workers must be 1 or more.");
  const { index = 1, total: shards = 1 } = options.shard ?? {};
  if (!(Number.isInteger(index) && Number.isInteger(shards) && index >= 1 && index <= shards))
    throw usageProblem(`There is no shard ${index} of ${shards}.`, "Shards count from 1.");
  if (suites.length === 0) throw usageProblem("There is no suite to run.");
  checkFilters(suites, options);
  const { jobs, shard } = await planJobs(suites, options, redactor);
  for (const { suite, targets } of jobs)
    for (const target of targets.values()) learnSecrets(redactor.scope(suite.file), target);
  const total = jobs.reduce((sum, { suite }) => sum + suite.tests.length, 0);
  options.onEvent?.({ type: "plan", suites: jobs.map(({ name }) => name), tests: total, isShard: shard !== undefined });

  const run: Run = {
    options,
    snapshots: new SnapshotStore(
      options,
      suites.map(({ file }) => file),
    ),
  };
  const results: JobResult[] = [];
  const mine = [...new Set(jobs.map(({ suite }) => suite))];
  const warnings = mine.flatMap((suite) => suite.warnings ?? []);
  // A file's revisions run one at a time, since they make the same calls on what may be the same data.
  // So do files that start a server on the same port.
  const lanes = groupBy([...jobs.entries()], ([, job]) => portOf(job) ?? job.suite.file);
  await inPool([...lanes.values()], workers, async (lane) => {
    for (const [index, job] of lane)
      results[index] = await (job.suite.isServerPerTest ? runIsolated(job, run) : new JobRunner(job, run).start());
  });
  return buildReport({
    kind: "suite",
    durationMs: Math.round(performance.now() - startedAt),
    snapshotsUpdated: run.snapshots.updated,
    suites: results.map(({ suite }) => suite),
    tests: results.flatMap(({ tests }) => tests),
    findings: mergeFindings([...warnings, ...results.flatMap(({ findings }) => findings)]),
    coverage: options.coverage ? mergeCoverage(results.flatMap(({ coverage }) => coverage ?? [])) : undefined,
    minCoverage: options.minCoverage,
    strict: options.strict || undefined,
    shard,
    interrupted: options.signal?.aborted || undefined,
  });
}

/** Where the first HTTP server that the job starts is to listen. */
function portOf({ targets }: Job): string | undefined {
  return [...targets.values()].map(addressOf).find(Boolean);
}

/** Gives each test a connection of its own, by running it as a suite of one, and joins the results in order. */
async function runIsolated(job: Job, run: Run): Promise<JobResult> {
  const startedAt = performance.now();
  const { tests } = job.suite;
  const { onEvent } = run.options;
  // Servers that we start on one port have to take turns.
  const concurrency = portOf(job) ? 1 : (run.options.concurrency ?? 1);
  const suite: SuiteResult = { name: job.name, file: job.suite.file, durationMs: 0 };
  const forward = (event: ProgressEvent): void => {
    if (event.type === "started") onEvent?.(event);
    if (event.type === "connected" && !suite.transport)
      onEvent?.({ ...event, suite: Object.assign(suite, event.suite) });
  };
  const finished = new Map<Test | undefined, JobResult>();
  const parts: JobResult[] = [];
  await withTempDir(job.tempDir, () =>
    schedule(tests, concurrency, async (test) => {
      finished.set(test, await runAlone(test, job, run, forward));
      for (let part = finished.get(tests[parts.length]); part; part = finished.get(tests[parts.length])) {
        parts.push(part);
        for (const each of part.tests) onEvent?.({ type: "finished", test: each });
      }
    }),
  );
  suite.durationMs = roundTime(performance.now() - startedAt);
  onEvent?.({ type: "ended", suite });
  return {
    suite,
    tests: parts.flatMap((part) => part.tests),
    findings: parts.flatMap((part) => part.findings),
    coverage: parts.flatMap((part) => part.coverage ?? []),
  };
}

async function runAlone(test: Test, job: Job, run: Run, onEvent: (event: ProgressEvent) => void): Promise<JobResult> {
  const selected = new Set(job.selected.has(test) ? [test] : []);
  const alone: Job = { ...job, suite: { ...job.suite, tests: [test] }, selected, tempDir: undefined };
  // A test that is skipped anyway needs no server.
  const own: Run = { ...run, options: { ...run.options, onEvent }, stopped: test.skipReason ?? run.stopped };
  if (selected.size > 0 && own.stopped === undefined)
    for (const target of job.targets.values()) await stopServer(target);
  const result = await new JobRunner(alone, own).start();
  if (test.skipReason === undefined) run.stopped ??= own.stopped;
  const named = (each: TestResult): TestResult => {
    if (each.testId === test.id) return each;
    return { ...each, testId: each.testId === UNREACHABLE_ID ? test.id : `${each.testId} (${test.id})` };
  };
  return { ...result, tests: result.tests.map(named) };
}

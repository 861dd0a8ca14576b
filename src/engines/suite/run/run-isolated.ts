import { mergeCoverage } from "../../../base/report/coverage.js";
import type { ProgressEvent } from "../../../base/report/events.js";
import { roundTime, type SuiteResult, type TestResult, UNREACHABLE_ID } from "../../../base/report/report.js";
import type { Test } from "../model.js";
import type { Job } from "./plan.js";
import { type JobResult, JobRunner, type Run } from "./run-job.js";
import { schedule } from "./schedule.js";
import { withTempDir } from "./temp-dir.js";

/** Gives each test a connection of its own, by running it as a suite of one, and joins the results in order. */
export async function runIsolated(job: Job, run: Run): Promise<JobResult> {
  const startedAt = performance.now();
  const { tests } = job.suite;
  const { onEvent, concurrency = 1 } = run.options;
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
    coverage: mergeCoverage(parts.flatMap((part) => part.coverage ?? []))[0],
  };
}

async function runAlone(test: Test, job: Job, run: Run, onEvent: (event: ProgressEvent) => void): Promise<JobResult> {
  const selected = new Set(job.selected.has(test) ? [test] : []);
  const alone: Job = { ...job, suite: { ...job.suite, tests: [test] }, selected, tempDir: undefined };
  // A test that is skipped anyway needs no server.
  const own: Run = { ...run, options: { ...run.options, onEvent }, stopped: test.skipReason ?? run.stopped };
  const result = await new JobRunner(alone, own).start();
  if (test.skipReason === undefined) run.stopped ??= own.stopped;
  const named = (each: TestResult): TestResult => {
    if (each.testId === test.id) return each;
    return { ...each, testId: each.testId === UNREACHABLE_ID ? test.id : `${each.testId} (${test.id})` };
  };
  return { ...result, tests: result.tests.map(named) };
}

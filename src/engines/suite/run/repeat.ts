import { textAt } from "../../../base/json/value.js";
import { type Location, usageProblem } from "../../../base/report/problem.js";
import { Redactor } from "../../../base/secrets/redact.js";
import type { Connection } from "../../../services/client/connection.js";
import { learnSecrets } from "../../../wire/target/target.js";
import { notAllowed } from "../call-check.js";
import { type Outcome, type Suite, type Test, withCase } from "../model.js";
import { SnapshotStore } from "../snapshots.js";
import { attempt } from "./attempt.js";
import { History } from "./history.js";
import type { RunOptions } from "./options.js";
import { planJobs } from "./plan.js";
import { type JobResult, JobRunner, type ReadyConnection } from "./run-job.js";
import { checkFilters } from "./select.js";

/** One attempt at one test, by its index in `Repetition.tests`. */
export interface Iteration {
  index: number;
  outcome: Outcome;
}

/** A suite that has been set up, and whose tests can be run any number of times. */
export interface Repetition {
  connection: Connection;
  /** `whyNotRun` is for a test that has had no attempt. */
  tests: { name: string; location: Location; whyNotRun(): string | undefined }[];
  /** Returns a function that runs the tests in file order, round after round, with its own stored results. */
  newIterator(): () => Promise<Iteration>;
}

const ALONE = "It needs the connection to itself, so it runs only with --concurrency 1.";

/** Hands the tests to `work` between setup and teardown. The result has only the failures outside `work`. */
export async function repeatSuite(
  suite: Suite,
  options: RunOptions,
  work: (repetition: Repetition) => Promise<void>,
): Promise<JobResult> {
  const { redactor = new Redactor(), concurrency = 1 } = options;
  if (suite.isServerPerTest)
    throw usageProblem(`${suite.file} starts a server for each test, but a load test needs a single server.`);
  checkFilters([suite], options);
  const [job, second] = (await planJobs([suite], options, redactor)).jobs;
  if (!job || second) throw usageProblem(`${suite.file} names several revisions.`, "Choose with --protocol-version.");
  for (const target of job.targets.values()) learnSecrets(redactor, target);
  // A snapshot first written under load would only be compared with itself.
  const run = { options, snapshots: new SnapshotStore({ ...options, isReadOnly: true }) };
  const tests = suite.tests.filter((test) => job.selected.has(test));
  let reasons: (string | undefined)[] = [];
  const result = await new JobRunner(job, run, async (ready) => {
    reasons = skipReasons(tests, ready, concurrency);
    if (reasons.every(Boolean)) return;
    const hasRun = (test: Test): boolean => ready.history.statusOf(test) !== undefined;
    await work({
      connection: ready.connection,
      tests: tests.map((test, index) => ({
        name: test.id,
        location: test.at.location,
        whyNotRun: () =>
          reasons[index] ?? (test.needs.every(hasRun) ? ready.history.unmetNeed(test, false) : undefined),
      })),
      newIterator: () => takerOf(tests, reasons, ready),
    });
  }).start();
  if (reasons.length > 0 && reasons.every(Boolean))
    throw usageProblem(`No test of ${suite.file} can be run. "${tests[0]?.id}" is skipped: ${reasons[0]}`);
  return { ...result, findings: [...(suite.warnings ?? []), ...result.findings] };
}

function skipReasons(tests: Test[], ready: ReadyConnection, concurrency: number): (string | undefined)[] {
  const ideal = new History(ready.history);
  return tests.map((test) => {
    const reason =
      ready.reasonToSkip(test) ??
      refusedTool(test, ready) ??
      (test.isSerial && concurrency > 1 ? ALONE : ideal.unmetNeed(test, false));
    ideal.record(test, reason ? "skipped" : "passed");
    return reason;
  });
}

/** A tool name that comes from a placeholder is checked when the test runs. */
function refusedTool(test: Test, ready: ReadyConnection): string | undefined {
  if (test.act.references.some(({ name }) => test.inputs.has(name))) return undefined;
  const { allowsTool, scope } = ready.context(test, ready.history);
  const { method, params } = test.act.fill(withCase(test, scope));
  const tool = textAt(params, "name") ?? "";
  return method === "tools/call" && allowsTool?.(tool) === false ? notAllowed(tool) : undefined;
}

function takerOf(tests: Test[], reasons: (string | undefined)[], ready: ReadyConnection): () => Promise<Iteration> {
  const history = new History(ready.history);
  let next = 0;
  // The first test that is not skipped needs none of the others, so every round makes an attempt.
  return async () => {
    for (;;) {
      const index = next++ % tests.length;
      const test = tests[index] as Test;
      if (reasons[index] || history.unmetNeed(test, false)) {
        history.record(test, "skipped");
        if (!ready.history.statusOf(test)) ready.history.record(test, "skipped");
        continue;
      }
      const outcome = await attempt(test, ready.context(test, history));
      history.record(test, outcome.status, outcome);
      // Teardown sees the latest result of each test, from any caller.
      ready.history.record(test, outcome.status, outcome);
      return { index, outcome };
    }
  };
}

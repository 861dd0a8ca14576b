import { advice } from "../../../base/report/advice.js";
import type { Coverage } from "../../../base/report/coverage.js";
import type { Finding } from "../../../base/report/finding.js";
import { isProblem, type ProblemData } from "../../../base/report/problem.js";
import {
  isFailure,
  roundTime,
  type SuiteResult,
  type TestResult,
  unreachableTest,
} from "../../../base/report/report.js";
import { connect } from "../../../services/client/connect.js";
import type { Connection } from "../../../services/client/connection.js";
import { closeCheckingForCrash } from "../../../services/client/crash.js";
import { declares } from "../../../wire/protocol/methods.js";
import type { AttemptContext, Outcome, Test } from "../model.js";
import type { SnapshotStore } from "../snapshots.js";
import { CoverageCounter } from "./coverage.js";
import { History } from "./history.js";
import type { RunOptions } from "./options.js";
import type { Job } from "./plan.js";
import { runTest, type TestOutcome } from "./run-test.js";
import { schedule } from "./schedule.js";
import { hasFilters } from "./select.js";
import { withTempDir } from "./temp-dir.js";

export interface Run {
  options: RunOptions;
  snapshots: SnapshotStore;
  /** Why no more tests are started, once the run has stopped. */
  stopped?: string;
}

export interface JobResult {
  suite: SuiteResult;
  tests: TestResult[];
  findings: Finding[];
  coverage?: Coverage;
}

/** A connection on which the setup has passed. */
export interface ReadyConnection {
  connection: Connection;
  history: History;
  /** Why the file or the server rules a test out, whatever the other tests do. */
  reasonToSkip(test: Test): string | undefined;
  context(test: Test, history: History): AttemptContext;
}

const FILTERED_OUT = "It does not match the filter.";
const INTERRUPTED = "The run was interrupted.";

/** Runs one suite on one connection: setup, tests and teardown. A step that passes is not a test, and is not reported. */
export class JobRunner {
  readonly #result: JobResult;
  readonly #history = new History();
  readonly #coverage = new CoverageCounter();
  /** Results that wait for those of earlier tests, so that all are reported in the file's order. */
  readonly #waiting = new Map<Test, TestResult>();
  #reported = 0;
  #setupFailure: string | undefined;
  #lostAt: string | undefined;
  /** A test already failed on, or expected, the loss of the server, so no finding is needed. */
  #hasMetLoss = false;

  /** `inPlaceOfTests` takes over between setup and teardown. */
  constructor(
    private readonly job: Job,
    private readonly run: Run,
    private readonly inPlaceOfTests?: (ready: ReadyConnection) => Promise<void>,
  ) {
    this.#result = { suite: { name: job.name, file: job.suite.file, durationMs: 0 }, tests: [], findings: [] };
  }

  async start(): Promise<JobResult> {
    const { job, run } = this;
    const startedAt = performance.now();
    const reason = hasFilters(run.options) && job.selected.size === 0 ? FILTERED_OUT : this.#stopReason();
    if (reason) this.#skipAll(reason);
    else await withTempDir(job.tempDir, () => this.#connectAndRun());
    this.#result.suite.durationMs = roundTime(performance.now() - startedAt);
    run.options.onEvent?.({ type: "ended", suite: this.#result.suite });
    return this.#result;
  }

  #skipAll(reason: string): void {
    for (const test of this.job.suite.tests) this.#report(this.#resultOf(test, skipped(reason)));
  }

  async #connectAndRun(): Promise<void> {
    const connection = await this.#connect();
    if (!connection) return;
    try {
      await this.#runAll(connection);
      if (!this.#hasMetLoss) {
        this.#result.findings = await closeCheckingForCrash(connection, this.job.target, this.job.connect);
        return;
      }
    } finally {
      await connection.close();
    }
    this.#result.findings = connection.findings;
  }

  async #connect(): Promise<Connection | undefined> {
    const { job, run } = this;
    let connection: Connection | undefined;
    try {
      run.options.onConnecting?.();
      connection = await connect(job.target, job.connect);
      const { transport, protocolVersion, serverInfo, serverCapabilities } = connection.info;
      run.options.onConnected?.(connection);
      const { logLevel } = job.suite.client;
      if (logLevel && declares(serverCapabilities, "logging")) await connection.setLogLevel(logLevel);
      await job.suite.onConnected?.(connection);
      Object.assign(this.#result.suite, { transport, protocolVersion, serverInfo });
      run.options.onEvent?.({ type: "connected", suite: this.#result.suite });
      return connection;
    } catch (error) {
      await connection?.close();
      if (!isProblem(error)) throw error;
      // Ctrl-C during the start says nothing about the server.
      if (run.options.signal?.aborted) return void this.#skipAll(INTERRUPTED);
      if (run.options.bail) run.stopped ??= advice`{bail} stopped the run at ${job.name}.`;
      const location = run.options.target ? undefined : job.suite.server?.at.keyLocation;
      this.#report(unreachableTest(job.name, error.data, location));
      return undefined;
    }
  }

  async #runAll(connection: Connection): Promise<void> {
    const { setup, teardown } = this.job.suite;
    const { coverage, signal } = this.run.options;
    for (const step of setup) {
      const result = await this.#runOne(step, connection, this.#stopReason());
      if (!isFailure(result)) continue;
      this.#setupFailure = `The setup step "${step.id}" failed.`;
      this.#report(result);
    }
    if (!this.inPlaceOfTests) await this.#runTests(connection);
    else if (!this.#stopReason()) {
      await this.inPlaceOfTests({
        connection,
        history: this.#history,
        reasonToSkip: (test) => test.skipReason ?? test.skipFor?.(connection.info.serverCapabilities),
        context: (test, history) => this.#context(test, connection, history, signal),
      });
    }
    connection.ignoreSignal();
    for (const step of teardown) {
      const result = await this.#runOne(step, connection, undefined, true);
      if (isFailure(result)) this.#report(result);
    }
    if (!signal?.aborted) await this.run.options.beforeClosing?.(connection, this.#result.tests);
    if (coverage && !signal?.aborted) this.#result.coverage = await this.#coverage.measure(connection, this.job.target);
  }

  #runTests(connection: Connection): Promise<void> {
    const { tests } = this.job.suite;
    return schedule(tests, this.run.options.concurrency ?? 1, async (test) => {
      const reason = this.job.selected.has(test) ? this.#stopReason() : FILTERED_OUT;
      const result = await this.#runOne(test, connection, reason);
      if (test === tests[this.#reported]) {
        this.#report(result);
        this.#reported++;
      } else this.#waiting.set(test, result);
      for (let next = tests[this.#reported]; next && this.#waiting.has(next); next = tests[++this.#reported]) {
        this.#report(this.#waiting.get(next) as TestResult);
        this.#waiting.delete(next);
      }
    });
  }

  async #runOne(
    test: Test,
    connection: Connection,
    given: string | undefined,
    isTeardown = false,
  ): Promise<TestResult> {
    const { run } = this;
    const reason =
      test.skipReason ??
      given ??
      test.skipFor?.(connection.info.serverCapabilities) ??
      this.#history.unmetNeed(test, isTeardown);
    const [testOutcome, outcome] = reason ? [skipped(reason)] : await this.#verdictOn(test, connection, isTeardown);
    this.#history.record(test, testOutcome.status, outcome);
    if (outcome && run.options.coverage) this.#coverage.count(outcome);
    if (isFailure(testOutcome) && run.options.bail) run.stopped ??= advice`{bail} stopped the run at "${test.id}".`;
    return this.#resultOf(test, testOutcome);
  }

  async #verdictOn(test: Test, connection: Connection, isTeardown: boolean): Promise<[TestOutcome, Outcome?]> {
    const { job, run } = this;
    if (this.#lostAt)
      return [errored({ code: "closed", message: `Not run: the connection was lost at "${this.#lostAt}".` })];
    run.options.onEvent?.({ type: "started", suite: job.name, testId: test.id });
    const signal = isTeardown ? undefined : run.options.signal;
    const [testOutcome, outcome] = await runTest(
      test,
      this.#context(test, connection, this.#history, signal),
      run.options.frames === true,
    );
    // We aborted the call, so it does not count against the server.
    if (signal?.aborted && testOutcome.problem?.code === "cancelled")
      return [skipped("The run was interrupted during this call."), outcome];
    if (isProblem(outcome?.failure, "closed", "network") || (outcome?.failure && connection.ended))
      this.#hasMetLoss = true;
    if (connection.ended && testOutcome.status === "error") this.#lostAt ??= test.id;
    return [testOutcome, outcome];
  }

  #context(test: Test, connection: Connection, history: History, signal?: AbortSignal): AttemptContext {
    const { job, run } = this;
    const scope = history.scopeFor(test, job.scope);
    return { connection, snapshots: run.snapshots, scope, signal, allowsTool: job.suite.allowsTool };
  }

  #stopReason(): string | undefined {
    return this.run.options.signal?.aborted ? INTERRUPTED : (this.#setupFailure ?? this.run.stopped);
  }

  #resultOf({ id, description, at, case: values }: Test, testOutcome: TestOutcome): TestResult {
    const [section] = at.steps;
    const isStep = section === "setup" || section === "teardown";
    const testId = isStep && !id.startsWith(`${section}-`) ? `${section}:${id}` : id;
    // A passing test omits the source line, or a large suite would be copied into its report.
    const place = (values?.at ?? at).location;
    const { file, line, column, length } = place;
    const location = isFailure(testOutcome) ? place : { file, line, column, length };
    return { testId, suite: this.job.name, description, ...testOutcome, location };
  }

  #report(test: TestResult): void {
    this.#result.tests.push(test);
    this.run.options.onEvent?.({ type: "finished", test });
  }
}

function skipped(skipReason: string): TestOutcome {
  return { status: "skipped", durationMs: 0, assertionResults: [], skipReason };
}

function errored(problem: ProblemData): TestOutcome {
  return { status: "error", durationMs: 0, assertionResults: [], error: problem.message, problem };
}

import { advice } from "../../../base/report/advice.js";
import type { Coverage } from "../../../base/report/coverage.js";
import type { Finding } from "../../../base/report/finding.js";
import { isProblem } from "../../../base/report/problem.js";
import {
  isFailure,
  roundTime,
  type SuiteResult,
  type TestResult,
  unreachableTest,
} from "../../../base/report/report.js";
import type { Connection } from "../../../services/client/connection.js";
import { isHttpTarget } from "../../../wire/target/target.js";
import { hasKind, isAboutAccess, isAnswered } from "../assertions/access.js";
import type { AttemptContext, Outcome, Test } from "../model.js";
import type { SnapshotStore } from "../snapshots.js";
import { failedOnlySnapshots, History } from "./history.js";
import type { RunOptions } from "./options.js";
import type { Job } from "./plan.js";
import { runTest, type TestOutcome } from "./run-test.js";
import { schedule } from "./schedule.js";
import { hasFilters } from "./select.js";
import { Sessions } from "./sessions.js";
import { withTempDir } from "./temp-dir.js";
import { errored, judgeUnconnected } from "./unconnected.js";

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
  coverage?: Coverage[];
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
const NO_CONNECTION = "Its connection is refused, so it has no call to repeat.";

/** Runs one suite in one revision: setup, tests and teardown. A step that passes is not a test, and is not reported. */
export class JobRunner {
  readonly #result: JobResult;
  readonly #history = new History();
  readonly #sessions: Sessions;
  /** Results that wait for those of earlier tests, so that all are reported in the file's order. */
  readonly #waiting = new Map<Test, TestResult>();
  readonly #shared = new Map<unknown, Promise<{ close(): Promise<void> }>>();
  #reported = 0;
  #setupFailure: string | undefined;

  /** `inPlaceOfTests` takes over between setup and teardown. */
  constructor(
    private readonly job: Job,
    private readonly run: Run,
    private readonly inPlaceOfTests?: (ready: ReadyConnection) => Promise<void>,
  ) {
    this.#result = { suite: { name: job.name, file: job.suite.file, durationMs: 0 }, tests: [], findings: [] };
    this.#sessions = new Sessions(job, run.options, ({ info: { transport, protocolVersion, serverInfo } }) => {
      const suite = Object.assign(this.#result.suite, { transport, protocolVersion, serverInfo });
      run.options.onEvent?.({ type: "connected", suite });
    });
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
    try {
      if (!(await this.#reachesServer())) return;
      await this.#runAll();
      this.#result.findings = await this.#sessions.finish();
    } finally {
      // What did not open has failed the tests that needed it.
      for (const opening of this.#shared.values()) await opening.then((open) => open.close()).catch(() => {});
      await this.#sessions.close();
    }
  }

  /** Without the suite's own connection nothing is run, unless no test counts on it. Other roles connect later. */
  async #reachesServer(): Promise<boolean> {
    const { job, run } = this;
    const { setup, teardown, roles } = job.suite;
    const toRun = [...setup, ...job.selected, ...teardown].filter((test) => !test.skipReason);
    const own = toRun.filter(({ role }) => role === undefined);
    if ((roles || own.length > 0) && own.every(isAboutAccess)) return true;
    const session = await this.#sessions.ofRole(undefined);
    if (!("failure" in session)) return true;
    // Ctrl-C during the start says nothing about the server.
    if (run.options.signal?.aborted) this.#skipAll(INTERRUPTED);
    else {
      if (run.options.bail) run.stopped ??= advice`{bail} stopped the run at ${job.name}.`;
      const location = run.options.target ? undefined : job.suite.server?.at.keyLocation;
      this.#report(unreachableTest(job.name, session.failure.data, location));
    }
    return false;
  }

  async #runAll(): Promise<void> {
    const { setup, teardown } = this.job.suite;
    const { coverage, signal, beforeClosing } = this.run.options;
    for (const step of setup) {
      const [result, outcome] = await this.#runOne(step, this.#stopReason());
      if (!isFailure(result)) continue;
      if (!failedOnlySnapshots(outcome ?? {})) this.#setupFailure = `The setup step "${step.id}" failed.`;
      this.#report(result);
    }
    if (!this.inPlaceOfTests) await this.#runTests();
    else if (!this.#stopReason()) await this.#handOver(this.inPlaceOfTests);
    for (const { connection } of this.#sessions.opened) connection.ignoreSignal();
    for (const step of teardown) {
      const [result] = await this.#runOne(step, undefined, true);
      if (isFailure(result)) this.#report(result);
    }
    if (signal?.aborted) return;
    for (const { connection, role } of this.#sessions.opened)
      await beforeClosing?.(
        connection,
        this.#result.tests.filter((test) => test.role === role),
      );
    if (coverage) this.#result.coverage = await this.#sessions.measure();
  }

  async #handOver(work: (ready: ReadyConnection) => Promise<void>): Promise<void> {
    const connections = new Map<Test, Connection>();
    for (const test of this.job.selected) {
      if (test.skipReason || hasKind(test, "connectionRefused")) continue;
      const session = await this.#sessions.ofRole(test.role);
      if (!("failure" in session)) connections.set(test, session.connection);
      else if (!isAboutAccess(test) || !isAnswered(session))
        return this.#report(unreachableTest(this.job.name, session.failure.data, test.at.location));
    }
    await work({
      connection: this.#sessions.opened[0]?.connection as Connection,
      history: this.#history,
      reasonToSkip(test) {
        const capabilities = connections.get(test)?.info.serverCapabilities;
        return test.skipReason ?? (capabilities ? test.skipFor?.(capabilities) : NO_CONNECTION);
      },
      context: (test, history) =>
        this.#context(test, connections.get(test) as Connection, history, this.run.options.signal),
    });
  }

  #runTests(): Promise<void> {
    const { tests } = this.job.suite;
    return schedule(tests, this.run.options.concurrency ?? 1, async (test) => {
      const reason = this.job.selected.has(test) ? this.#stopReason() : FILTERED_OUT;
      const [result] = await this.#runOne(test, reason);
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

  async #runOne(test: Test, given: string | undefined, isTeardown = false): Promise<[TestResult, Outcome?]> {
    const { run } = this;
    const reason = test.skipReason ?? given;
    const [testOutcome, outcome] = reason ? [skipped(reason)] : await this.#verdictOn(test, isTeardown);
    this.#history.record(test, testOutcome.status, outcome);
    if (isFailure(testOutcome) && run.options.bail) run.stopped ??= advice`{bail} stopped the run at "${test.id}".`;
    return [this.#resultOf(test, testOutcome), outcome];
  }

  async #verdictOn(test: Test, isTeardown: boolean): Promise<[TestOutcome, Outcome?]> {
    const { job, run } = this;
    const signal = isTeardown ? undefined : run.options.signal;
    const unmetNeed = this.#history.unmetNeed(test, isTeardown);
    if (unmetNeed && !test.skipFor) return [skipped(unmetNeed)];
    const session = await this.#sessions.ofTest(test, isTeardown);
    if ("failure" in session) {
      const reason = signal?.aborted ? INTERRUPTED : unmetNeed;
      return [reason ? skipped(reason) : judgeUnconnected(test, session, this.#history.scopeFor(test, job.scope))];
    }
    const { connection, lostAt } = session;
    const reason = test.skipFor?.(connection.info.serverCapabilities) ?? unmetNeed;
    if (reason) return [skipped(reason)];
    if (lostAt) return [errored({ code: "closed", message: `Not run: the connection was lost at "${lostAt}".` })];
    run.options.onEvent?.({ type: "started", suite: job.name, testId: test.id });
    const [testOutcome, outcome] = await runTest(
      test,
      this.#context(test, connection, this.#history, signal),
      run.options.frames === true,
    );
    if (run.options.coverage) session.coverage.count(outcome);
    // We aborted the call, so it does not count against the server.
    if (signal?.aborted && testOutcome.problem?.code === "cancelled")
      return [skipped("The run was interrupted during this call."), outcome];
    if (isProblem(outcome.failure, "closed", "network") || (outcome.failure && connection.ended))
      session.hasMetLoss = true;
    if (connection.ended && testOutcome.status === "error") session.lostAt ??= test.id;
    return [testOutcome, outcome];
  }

  #context(test: Test, connection: Connection, history: History, signal?: AbortSignal): AttemptContext {
    const { job, run } = this;
    const scope = history.scopeFor(test, job.scope);
    const [target, { timeoutMs }] = [job.targets.get(test.role), job.connect];
    const network = target && isHttpTarget(target) ? target : undefined;
    return {
      connection,
      snapshots: run.snapshots,
      scope,
      signal,
      allowsTool: job.suite.allowsTool,
      share: (open) => {
        if (!this.#shared.has(open)) this.#shared.set(open, open());
        return this.#shared.get(open) as ReturnType<typeof open>;
      },
      network,
      timeoutMs,
    };
  }

  #stopReason(): string | undefined {
    return this.run.options.signal?.aborted ? INTERRUPTED : (this.#setupFailure ?? this.run.stopped);
  }

  #resultOf({ id, description, role, at, case: values }: Test, testOutcome: TestOutcome): TestResult {
    const [section] = at.steps;
    const isStep = section === "setup" || section === "teardown";
    const testId = isStep && !id.startsWith(`${section}-`) ? `${section}:${id}` : id;
    // A passing test omits the source line, or a large suite would be copied into its report.
    const place = (values?.at ?? at).location;
    const { file, line, column, length } = place;
    const location = isFailure(testOutcome) ? place : { file, line, column, length };
    return { testId, suite: this.job.name, description, role, ...testOutcome, location };
  }

  #report(test: TestResult): void {
    this.#result.tests.push(test);
    this.run.options.onEvent?.({ type: "finished", test });
  }
}

function skipped(skipReason: string): TestOutcome {
  return { status: "skipped", durationMs: 0, assertionResults: [], skipReason };
}

import type { Finding } from "../../base/report/finding.js";
import type { Load, LoadSetting } from "../../base/report/load.js";
import { usageProblem } from "../../base/report/problem.js";
import { buildReport, type Report, roundTime, type SuiteResult, type TestResult } from "../../base/report/report.js";
import type { Connection } from "../../services/client/connection.js";
import { CRASH } from "../../services/client/crash.js";
import { caveatsOn } from "./caveats.js";
import { type PreviousRun, readPreviousRun, whyNotComparable } from "./earlier.js";
import { figuresOf, type Measurement, measure } from "./measure.js";
import { type LoadOptions, type Plan, planOf } from "./options.js";
import { testResultsOf } from "./test-results.js";
import type { Workload } from "./workload.js";

/** One run of `bench`, whatever its workload, from the options to the Report. */
export class LoadRun {
  readonly plan: Plan;
  readonly suite: SuiteResult;
  readonly #setting: LoadSetting;
  readonly #earlier: PreviousRun | undefined;
  readonly #startedAt = performance.now();
  #connectingAt = 0;
  #startupMs = 0;
  #measurement: Measurement | undefined;

  /** Throws for all that can be known to be wrong before a server is started. */
  constructor(
    workload: string,
    file: string,
    private readonly options: LoadOptions,
  ) {
    this.plan = planOf(options);
    const { concurrency, rate, connections } = this.plan;
    this.#setting = { workload, concurrency, rate, connections: connections > 1 ? connections : undefined };
    this.#earlier = options.compare === undefined ? undefined : readPreviousRun(options.compare);
    const unlike = this.#earlier && whyNotComparable(this.#earlier, this.#setting);
    if (unlike && options.regressionPercent !== undefined)
      throw usageProblem(`No regression can be judged: ${unlike}`, "Run both in the same way.");
    this.suite = { name: file || `bench ${workload}`, file, durationMs: 0 };
    options.onEvent?.({ type: "plan", suites: [this.suite.name], tests: 0 });
    this.connecting();
  }

  connecting(): void {
    this.#connectingAt = performance.now();
  }

  /** Only the first connection is timed. */
  connected({ info: { transport, protocolVersion, serverInfo } }: Connection): void {
    if (this.suite.transport) return;
    this.#startupMs = roundTime(performance.now() - this.#connectingAt);
    Object.assign(this.suite, { transport, protocolVersion, serverInfo });
    this.options.onEvent?.({ type: "connected", suite: this.suite });
  }

  async measure(workload: Workload): Promise<void> {
    this.#measurement = await measure(this.#setting.workload, workload, this.plan, this.options);
  }

  /** `others` are the failures around the measuring: to connect, to set up and to tear down. */
  async report(others: TestResult[], findings: Finding[]): Promise<Report> {
    const { suite, options } = this;
    const interrupted = options.signal?.aborted || undefined;
    const judged = this.#measurement && (await this.#judge(this.#measurement, interrupted === true));
    suite.durationMs = roundTime(performance.now() - this.#startedAt);
    options.onEvent?.({ type: "ended", suite });
    // A server that was lost during the run has a test that says so.
    const untold = this.#measurement?.loss ? findings.filter(({ rule }) => rule !== CRASH.id) : findings;
    return buildReport({
      kind: "load",
      durationMs: suite.durationMs,
      suites: [suite],
      tests: [...(judged?.tests ?? []), ...others.map((test) => ({ ...test, suite: suite.name }))],
      findings: [...(judged?.findings ?? []), ...untold],
      load: judged?.load,
      strict: options.strict || undefined,
      interrupted,
    });
  }

  async #judge(measurement: Measurement, isInterrupted: boolean): Promise<Pick<Report, "load" | "tests" | "findings">> {
    const load: Load = {
      ...this.#setting,
      startupMs: this.#startupMs,
      ...figuresOf(measurement),
      earlier: this.#earlier?.figures,
    };
    const results = await testResultsOf(measurement, load, this.options, isInterrupted);
    return {
      load,
      tests: results.map((result) => ({
        ...result,
        suite: this.suite.name,
        durationMs: 0,
      })),
      findings: caveatsOn(measurement, load, this.#earlier),
    };
  }
}

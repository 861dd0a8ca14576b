import type { LoadProgress } from "./load.js";
import type { SuiteResult, TestResult } from "./report.js";

/** Progress from an engine, so that a Report can be shown as it grows. */
export type ProgressEvent =
  /** Comes before any result: the names of the suites, in order, and how many tests they have.
   * An engine that finds its suites as it goes sends it for each, with the count so far. */
  | { type: "plan"; suites: string[]; tests: number; isShard?: boolean }
  | { type: "connected"; suite: SuiteResult }
  | { type: "started"; suite: string; testId: string }
  /** Progress of a test that makes many calls. `bench` reports it in percent, with its figures. */
  | { type: "progress"; testId: string; done: number; total: number; load?: LoadProgress }
  /** Within a suite these come in the Report's order. */
  | { type: "finished"; test: TestResult }
  | { type: "ended"; suite: SuiteResult };

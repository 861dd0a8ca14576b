import { randomUUID } from "node:crypto";
import type { ProgressEvent } from "../../../base/report/events.js";
import { type ProblemData, problemOf } from "../../../base/report/problem.js";
import type { Report, TestResult } from "../../../base/report/report.js";
import { Listeners } from "../../../services/client/listeners.js";

/** What an engine is given, so that its run can be followed and stopped. */
interface RunControls {
  signal: AbortSignal;
  onEvent(event: ProgressEvent): void;
}

/** Runs a check, which masks its own results. */
export type Work = (controls: RunControls) => Promise<Report>;

/** A test as a list shows it. The rest may be large, and is asked for when it is looked at. */
export type TestRow = Pick<
  TestResult,
  | "testId"
  | "suite"
  | "status"
  | "durationMs"
  | "description"
  | "section"
  | "warning"
  | "skipReason"
  | "location"
  | "part"
>;

/** A run as the app sees it. */
export interface RunView {
  id: string;
  /** What it was run with, where its slot has a choice: a diff's snapshot. */
  subject?: string;
  isRunning: boolean;
  /** How many tests are known to come. */
  planned: number;
  /** The test that began last. */
  current?: string;
  /** Of that test, if it makes many calls. */
  progress?: { done: number; total: number };
  /** The parts of `check` that have begun. */
  parts: string[];
  /** These replace the app's rows from `from` on. */
  rows: TestRow[];
  from: number;
  /** Once it has ended, one of these two is set. */
  report?: Omit<Report, "tests">;
  problem?: ProblemData;
}

/** One run of an engine. It belongs to no tab, so it survives a reload. */
export class Run {
  readonly id = randomUUID();
  readonly changes = new Listeners<void>();
  readonly ended: Promise<void>;
  readonly #stopping = new AbortController();
  readonly #finished: TestResult[] = [];
  #planned = 0;
  #current: string | undefined;
  #progress: RunView["progress"];
  readonly #parts: string[] = [];
  #report: Report | undefined;
  #problem: ProblemData | undefined;

  constructor(
    work: Work,
    readonly subject?: string,
  ) {
    this.ended = this.#perform(work);
  }

  get isRunning(): boolean {
    return !this.#report && !this.#problem;
  }

  get report(): Report | undefined {
    return this.#report;
  }

  /** In the order in which they finished, and in the Report's once there is one. */
  get tests(): readonly TestResult[] {
    return this.#report?.tests ?? this.#finished;
  }

  /** The view for an app that already has this many rows. */
  view(known: number): RunView {
    const from = this.#report ? 0 : known;
    const { tests: _, ...report } = this.#report ?? {};
    return {
      id: this.id,
      subject: this.subject,
      isRunning: this.isRunning,
      planned: this.#planned,
      current: this.#current,
      progress: this.#progress,
      parts: this.#parts,
      rows: this.tests.slice(from).map(rowOf),
      from,
      report: this.#report && (report as RunView["report"]),
      problem: this.#problem,
    };
  }

  cancel(): Promise<void> {
    this.#stopping.abort();
    return this.ended;
  }

  async #perform(work: Work): Promise<void> {
    try {
      this.#report = await work({ signal: this.#stopping.signal, onEvent: (event) => this.#see(event) });
    } catch (error) {
      this.#problem = problemOf(error);
    }
    this.changes.emit();
  }

  #see(event: ProgressEvent): void {
    if (event.type === "plan") this.#planned = event.tests;
    if (event.type === "started") [this.#current, this.#progress] = [event.testId, undefined];
    if (event.type === "started" && event.suite === event.testId) this.#parts.push(event.testId);
    if (event.type === "progress") this.#progress = { done: event.done, total: event.total };
    if (event.type === "finished") this.#finished.push(event.test);
    this.changes.emit();
  }
}

function rowOf(test: TestResult): TestRow {
  const { testId, suite, status, durationMs, description, section, warning, skipReason, location, part } = test;
  return { testId, suite, status, durationMs, description, section, warning, skipReason, location, part };
}

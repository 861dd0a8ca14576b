import {
  CancellationError,
  type CancellationToken,
  CancellationTokenSource,
  type TestItem,
  type TestRun,
  TestRunRequest,
  workspace,
} from "vscode";
import { usageProblem } from "../../../../src/base/report/problem.js";
import type { Report } from "../../../../src/base/report/report.js";
import { SerialQueue } from "../../../../src/base/util/serial-queue.js";
import { readReport } from "../cli/answers.js";
import { ask, requireCommand } from "../cli/cli.js";
import { output } from "../output.js";
import { drawOutcome } from "../results/draw.js";
import { type Outcome, onlyChosen, outcomeOf, overlay } from "../results/outcome.js";
import type { Results } from "../results/results.js";
import { settingsFor } from "../settings.js";
import { documentOf, type Suites } from "../suites/suites.js";
import { plain, text } from "../text.js";
import type { Job, TestItems } from "./items.js";
import { reportResults } from "./report-results.js";

export interface RunOptions {
  token: CancellationToken;
  updateSnapshots?: boolean;
  /** Set if the run began in the Testing view. */
  request?: TestRunRequest;
  onStart?(title: string): void;
}

/** Runs suites and tells every view, wherever the run began. */
export class Runner {
  readonly #queue = new SerialQueue();

  constructor(
    private readonly suites: Suites,
    private readonly results: Results,
    private readonly items: TestItems,
  ) {}

  /** Throws Unavailable before anything is run. */
  async run(jobs: Job[], options: RunOptions): Promise<{ outcomes: Outcome[]; isCancelled: boolean }> {
    for (const { uri } of jobs) requireCommand(uri);
    const fileItems = jobs.flatMap(({ uri }) => this.items.fileItem(uri) ?? []);
    const request = options.request ?? new TestRunRequest(fileItems, undefined, undefined, false, true);
    const run = this.items.controller.createTestRun(request);
    const either = new CancellationTokenSource();
    for (const token of [options.token, run.token]) token.onCancellationRequested(() => either.cancel());
    for (const job of jobs) for (const item of this.#chosen(job)) run.enqueued(item);

    const outcomes: Outcome[] = [];
    const work = async (): Promise<void> => {
      try {
        for (const job of jobs) {
          if (either.token.isCancellationRequested) break;
          outcomes.push(await this.#runOne(job, run, { ...options, token: either.token }));
        }
      } catch (error) {
        if (!(error instanceof CancellationError)) throw error;
      }
      for (const job of jobs.slice(outcomes.length)) for (const item of this.#chosen(job)) run.skipped(item);
    };
    // Runs are queued, since they may share a server's data and the snapshot files.
    await this.#queue.take(work).finally(() => run.end());
    return { outcomes, isCancelled: either.token.isCancellationRequested };
  }

  #chosen({ uri, ids }: Job): TestItem[] {
    return this.items.leaves(uri).filter(({ id }) => ids?.includes(id) ?? true);
  }

  async #runOne(job: Job, run: TestRun, options: RunOptions): Promise<Outcome> {
    const { uri, ids } = job;
    const title = workspace.asRelativePath(uri);
    options.onStart?.(title);
    const whole = await outcomeOf(this.#ask(job, run, options));

    const before = this.results.get(uri)?.outcome.report;
    const { report } = whole;
    const outcome = ids && report ? { report: onlyChosen(report, ids) } : whole;
    this.results.set({
      title,
      source: { uri },
      outcome: ids && report && before ? { report: overlay(before, report, ids) } : whole,
    });
    output.appendLine(report ? drawOutcome(outcome, plain) : `${uri.fsPath}\n${drawOutcome(outcome, plain)}`);
    const [file, fileItem] = [this.suites.get(uri), this.items.fileItem(uri)];
    if (file && fileItem)
      reportResults(run, { file, fileItem, leaves: this.items.leaves(uri), chosen: this.#chosen(job) }, outcome);
    return outcome;
  }

  async #ask(job: Job, run: TestRun, { token, updateSnapshots }: RunOptions): Promise<Report> {
    const { uri, ids } = job;
    const document = documentOf(uri);
    if (document?.isDirty && !(await document.save())) throw usageProblem(text.notSaved(workspace.asRelativePath(uri)));
    await this.suites.check(uri);
    for (const item of this.#chosen(job)) run.started(item);
    const flags = [
      ...settingsFor(uri).timeoutFlags,
      ...(updateSnapshots ? ["--update-snapshots"] : []),
      ...(ids ?? []).map((id) => `--id=${id}`),
      // The config file's minimum is for all suites together, and one alone would fail it.
      "--min-coverage=0",
    ];
    return ask(["run", uri.fsPath, ...flags], readReport, uri, token);
  }
}

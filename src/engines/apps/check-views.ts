import type { Browser } from "playwright-core";
import type { JsonObject } from "../../base/json/value.js";
import { advice, option } from "../../base/report/advice.js";
import type { ProgressEvent } from "../../base/report/events.js";
import { type Finding, Findings, fails } from "../../base/report/finding.js";
import { isProblem, type ProblemData, usageProblem } from "../../base/report/problem.js";
import {
  buildReport,
  failedAssertion,
  type Report,
  roundTime,
  type SuiteResult,
  type TestResult,
  unreachableTest,
} from "../../base/report/report.js";
import { addIfNew } from "../../base/util/distinct.js";
import { type ConnectOptions, connect, timeoutsOf } from "../../services/client/connect.js";
import type { Connection } from "../../services/client/connection.js";
import { argumentsFor, type Invocation } from "../../services/client/invocation.js";
import { allowlist } from "../../services/config/allowlist.js";
import type { Screen, ValuesOf } from "../../services/config/options.js";
import { textsOf } from "../../wire/protocol/content.js";
import { RULES } from "../../wire/protocol/rules/index.js";
import { describeTarget, isHttpTarget, type Target } from "../../wire/target/target.js";
import { requireBrowser } from "./browser/find-browser.js";
import { withBrowser } from "./browser/launch.js";
import { withViewPage } from "./browser/view-page.js";
import { CONDITIONS, type Condition, trialsOf } from "./conditions.js";
import type { APP_OPTIONS } from "./option-table.js";
import { findingsOf } from "./view/fault.js";
import { ViewRequests } from "./view-requests.js";
import { allowedViews, readViewSource, UnusableView, type ViewSource } from "./view-source.js";

export interface AppOptions
  extends ValuesOf<typeof APP_OPTIONS>,
    Pick<ConnectOptions, "fixtures" | "redactor" | "signal" | "trace">,
    Pick<Invocation, "pairs" | "args" | "onWarning"> {
  onEvent?(event: ProgressEvent): void;
  /** @internal */
  screen?: Screen;
  /** That has already reported a view that cannot be read. @internal */
  isAfterConformance?: boolean;
}

/** One tool that the user named, or else the arguments for each allowed tool that has a view. */
export type Selection = string | ((tool: JsonObject) => JsonObject);

const WIDTHS = { least: 200, most: 4000 };

/** Calls each tool once, and judges its view. The Report has a test for each condition. */
export async function checkViews(target: Target, selection: Selection, options: AppOptions): Promise<Report> {
  const { width = WIDTHS.least } = options;
  if (width < WIDTHS.least || width > WIDTHS.most)
    throw usageProblem(advice`{width} takes ${WIDTHS.least} to ${WIDTHS.most} pixels.`);
  // Before the server starts, and above all before a tool is called.
  requireBrowser();
  return new Run(target, selection, options).start();
}

class Run {
  readonly #suite: SuiteResult;
  readonly #tests: TestResult[] = [];
  readonly #findings: Finding[] = [];
  /** A fault shows under several conditions, and belongs to the first. */
  readonly #seen = new Set<string>();
  #lastAt = performance.now();

  constructor(
    private readonly target: Target,
    private readonly selection: Selection,
    private readonly options: AppOptions,
  ) {
    this.#suite = { name: describeTarget(target), file: "", durationMs: 0 };
  }

  async start(): Promise<Report> {
    const [{ options }, suite, startedAt] = [this, this.#suite, performance.now()];
    let connection: Connection | undefined;
    try {
      connection = await connect(this.target, { ...options, apps: true });
      await this.#checkAll(connection);
    } catch (error) {
      if (!isProblem(error) || !(error.data.unreachable || options.signal?.aborted)) throw error;
      if (!options.signal?.aborted) {
        options.onEvent?.({ type: "plan", suites: [suite.name], tests: 1 });
        this.#report(unreachableTest(suite.name, error.data));
      }
    } finally {
      await connection?.close();
    }
    this.#findings.push(...(connection?.unmaskedFindings ?? []).filter((each) => !options.screen?.accepts(each)));
    suite.durationMs = roundTime(performance.now() - startedAt);
    options.onEvent?.({ type: "ended", suite });
    const results = { suites: [suite], tests: this.#tests, findings: this.#findings, durationMs: suite.durationMs };
    return buildReport({ kind: "app", ...results, strict: options.strict });
  }

  async #checkAll(connection: Connection): Promise<void> {
    const { selection, options } = this;
    const names =
      typeof selection === "string" ? [selection] : allowedViews(await connection.listTools(), options.allowTools);
    const sources = new Map<string, ViewSource | UnusableView>();
    for (const name of names) sources.set(name, await readViewSource(connection, name).catch(ifUnusable));
    const { transport, protocolVersion, serverInfo } = connection.info;
    Object.assign(this.#suite, { transport, protocolVersion, serverInfo });
    options.onEvent?.({ type: "plan", suites: [this.#suite.name], tests: sources.size * CONDITIONS.length });
    options.onEvent?.({ type: "connected", suite: this.#suite });
    const usable: ViewSource[] = [];
    for (const [name, source] of sources) {
      if (source instanceof UnusableView) this.#unusable(name, source);
      else usable.push(source);
    }
    if (usable.length === 0) return;
    await withBrowser(async (browser) => {
      for (const source of usable) this.#skipRest(source.name, await this.#checkOne(browser, connection, source));
    });
  }

  #unusable(tool: string, { rule, message }: UnusableView): void {
    if (!this.options.isAfterConformance)
      this.#conclude(tool, "result", [new Findings().add(RULES[rule], { message, tool })], { skipReason: message });
    this.#skipRest(tool, "There is no view to show.");
  }

  #conditionsLeft(tool: string): Condition[] {
    return CONDITIONS.filter((each) => !this.#tests.some(({ testId }) => testId === idOf(tool, each)));
  }

  #skipRest(tool: string, skipReason: string): void {
    for (const condition of this.#conditionsLeft(tool)) this.#conclude(tool, condition, [], { skipReason });
  }

  /** Returns why the conditions that it did not get to were left out. */
  async #checkOne(browser: Browser, connection: Connection, source: ViewSource): Promise<string> {
    const { target, selection, options } = this;
    const { name, tool, tools } = source;
    const isNamed = typeof selection === "string";
    const args = await argumentsFor(tool.inputSchema, connection, {
      name,
      ...(isNamed ? options : { args: selection(tool) }),
    });
    const { mark, redactor } = connection.log;
    const help = isNamed
      ? "Give it arguments with which it succeeds."
      : "Give real values under toolArguments in workbench.config.yaml.";
    // Arguments that we made up may rightly be refused.
    const failed = async (problem: ProblemData): Promise<string> => {
      const message = "The view was not judged with a result, since the call failed.";
      const evidence = [{ label: "answer", text: problem.message }];
      const unjudged = findingsOf([{ rule: "apps/withheld", level: "warning", message, help, evidence }], name);
      if (isNamed) this.#conclude(name, "result", [], { problem: await connection.withStderr(problem, mark) });
      else this.#conclude(name, "result", unjudged, { skipReason: message });
      return "The call failed.";
    };
    options.onEvent?.({ type: "started", suite: this.#suite.name, testId: name });
    try {
      const result = await connection.callTool(name, args);
      const said = textsOf(result);
      const message = `"${name}" returned an error: ${connection.log.excerpt(said.join(" "), 300)}`;
      const reason = result.isError === true ? await failed({ code: "bad-response", message, help }) : undefined;
      const helpFor = (called: string): string =>
        `If it is safe to call, allow it with ${option("allowTools", called)}.`;
      const requests = new ViewRequests(connection, { allowsTool: allowlist(options.allowTools), helpFor });
      const network = isHttpTarget(target) ? target : {};
      const { signal, theme = "light", width } = options;
      const settings = { source, requests, network, redactor, signal, theme, width, ...timeoutsOf(options) };
      await withViewPage(browser, settings, async (page) => {
        for await (const { condition, faults, ...rest } of trialsOf(page, { tools, args, result, theme }))
          this.#conclude(name, condition, findingsOf(faults, name), rest);
      });
      return reason ?? "The view is unusable once it has its result.";
    } catch (error) {
      if (!isProblem(error) || options.signal?.aborted) throw error;
      if (error.code === "rpc-error") return failed(error.data);
      const [next = "result"] = this.#conditionsLeft(name);
      this.#conclude(name, next, [], { problem: await connection.withStderr(error.data, mark) });
      return "An earlier condition could not be judged.";
    }
  }

  #conclude(
    tool: string,
    condition: Condition,
    found: Finding[],
    { problem, skipReason, screenshot }: Pick<TestResult, "problem" | "skipReason" | "screenshot">,
  ): void {
    const { screen, strict } = this.options;
    const isNew = ({ rule, message }: Finding): boolean => addIfNew(this.#seen, [tool, rule, message].join("\n"));
    const findings = found.filter((finding) => isNew(finding) && !screen?.accepts(finding));
    this.#findings.push(...findings);
    const assertionResults = findings.filter((finding) => fails(finding, { strict })).map(failedAssertion);
    const warning = findings.find(({ level }) => level === "warning");
    // A frame that is empty because of what we withheld shows nothing either way.
    const reason = skipReason ?? (warning?.rule === "apps/withheld" ? warning.message : undefined);
    const test = { testId: idOf(tool, condition), suite: this.#suite.name, assertionResults, screenshot };
    const durationMs = roundTime(performance.now() - this.#lastAt);
    this.#lastAt = performance.now();
    if (problem) this.#report({ ...test, durationMs, status: "error", error: problem.message, problem });
    else if (assertionResults.length > 0) this.#report({ ...test, durationMs, status: "failed" });
    else if (reason !== undefined) this.#report({ ...test, durationMs, status: "skipped", skipReason: reason });
    else this.#report({ ...test, durationMs, status: "passed", warning: warning?.message });
  }

  #report(test: TestResult): void {
    this.#tests.push(test);
    this.options.onEvent?.({ type: "finished", test });
  }
}

function idOf(tool: string, condition: Condition): string {
  return `${tool}: ${condition}`;
}

function ifUnusable(error: unknown): UnusableView {
  if (error instanceof UnusableView) return error;
  throw error;
}

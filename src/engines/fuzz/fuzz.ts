import { FileGuard } from "../../base/files/write/guard.js";
import type { JsonObject } from "../../base/json/value.js";
import { advice } from "../../base/report/advice.js";
import type { Finding } from "../../base/report/finding.js";
import { isProblem, type ProblemData, usageProblem } from "../../base/report/problem.js";
import {
  buildReport,
  type Report,
  roundTime,
  type SuiteResult,
  type TestResult,
  unreachableTest,
} from "../../base/report/report.js";
import { SchemaError } from "../../base/schema/validate.js";
import { Redactor } from "../../base/secrets/redact.js";
import { plural } from "../../base/text/escape.js";
import type { Connection } from "../../services/client/connection.js";
import { isAppTool } from "../../wire/protocol/apps.js";
import type { Target } from "../../wire/target/target.js";
import { Cases } from "./cases.js";
import { type ChosenTool, chooseTools } from "./choose-tools.js";
import type { Origin } from "./describe.js";
import { isToFix } from "./faults.js";
import { FuzzedServer } from "./fuzzed-server.js";
import { learnState, type ToolState } from "./learn-state.js";
import type { FuzzOptions } from "./options.js";
import { Secrets } from "./secrets.js";
import { outcomeOf, remarksOn, type ToolOutcome, withoutDoubtfulHang } from "./tool-outcome.js";
import { type Failure, ToolRun } from "./tool-run.js";

const skipped = (skipReason: string): ToolOutcome => ({ status: "skipped", assertionResults: [], skipReason });
const INTERRUPTED = skipped("The run was interrupted.");

/** Fuzzes the allowed tools. The Report has a test for each, and a finding for each fault. */
export async function fuzzServer(target: Target, options: FuzzOptions): Promise<Report> {
  const { redactor = new Redactor(), seed = Math.floor(Math.random() * 1e9) } = options;
  if (!/^[\w.-]{1,64}$/.test(String(seed))) throw usageProblem("A seed is up to 64 letters and digits.");
  const { setup } = options;
  const prepared =
    setup === undefined ? undefined : (await import("../suite/run/set-up.js")).loadSetup(setup, target, redactor);
  return new Run(target, { ...options, apps: !options.plainHost, redactor, prepared }, redactor, String(seed)).start();
}

class Run {
  readonly #server: FuzzedServer;
  readonly #secrets: Secrets;
  readonly #suite: SuiteResult;
  readonly #tests: TestResult[] = [];
  readonly #findings: Finding[] = [];
  readonly #failures: Failure[] = [];

  constructor(
    private readonly target: Target,
    private readonly options: FuzzOptions,
    private readonly redactor: Redactor,
    private readonly seed: string,
  ) {
    this.#server = new FuzzedServer(target, options);
    this.#secrets = new Secrets(redactor);
    // Every reporter shows a suite's name, and so the seed.
    this.#suite = { name: `fuzz --seed ${seed}`, file: "", durationMs: 0 };
  }

  async start(): Promise<Report> {
    const { options, seed } = this;
    const startedAt = performance.now();
    this.#secrets.addGiven((options.fixtures?.elicitation as JsonObject) ?? null);
    try {
      await this.#fuzzAll(await this.#server.start());
    } catch (error) {
      if (!isProblem(error) || !error.data.unreachable || options.signal?.aborted) throw error;
      options.onEvent?.({ type: "plan", suites: [this.#suite.name], tests: 1 });
      this.#report(unreachableTest(this.#suite.name, error.data));
    } finally {
      await this.#server.close();
    }
    const durationMs = roundTime(performance.now() - startedAt);
    this.#suite.durationMs = durationMs;
    options.onEvent?.({ type: "ended", suite: this.#suite });
    await this.#save();
    const parts = { suites: [this.#suite], tests: this.#tests, findings: this.#findings, durationMs, seed };
    return buildReport({
      kind: "fuzz",
      ...parts,
      strict: options.strict,
      interrupted: options.signal?.aborted || undefined,
    });
  }

  async #fuzzAll(connection: Connection): Promise<void> {
    const { options } = this;
    const suite = this.#suite.name;
    const tools = chooseTools(this.#server.tools, options);
    // All fixed values are checked before the first call.
    const prepared: (Cases | ProblemData)[] = [];
    for (const tool of tools) {
      this.#secrets.addGiven(tool.fixed);
      prepared.push(await casesOf(tool, connection));
    }
    const { transport, protocolVersion, serverInfo } = connection.info;
    Object.assign(this.#suite, { transport, protocolVersion, serverInfo });
    options.onEvent?.({ type: "plan", suites: [suite], tests: tools.length });
    options.onEvent?.({ type: "connected", suite: this.#suite });
    this.#findings.push(...this.#reported(connection.findings));
    const opening = outcomeOf(this.#findings);
    if (opening.status !== "passed") this.#report({ testId: "(connect)", suite, durationMs: 0, ...opening });
    const states = await this.#learnState(tools, connection);
    const deletes = (index: number): number => Number(states.get(tools[index]?.name ?? "")?.deletes ?? false);
    for (const [index, cases] of [...prepared.entries()].sort(([a], [b]) => deletes(a) - deletes(b))) {
      const testId = tools[index]?.name ?? "";
      const startedAt = performance.now();
      options.onEvent?.({ type: "started", suite, testId });
      const toolOutcome =
        cases instanceof Cases ? await this.#fuzzOne(cases, states.get(testId)) : outcomeOf([], cases);
      this.#report({ testId, suite, durationMs: roundTime(performance.now() - startedAt), ...toolOutcome });
    }
  }

  /** What stops the survey, such as a rate limit or a lost server, also meets the tools' own calls, which report it. */
  async #learnState(tools: ChosenTool[], { log }: Connection): Promise<Map<string, ToolState>> {
    const states = new Map<string, ToolState>();
    try {
      await learnState(tools, this.#server, log.limits, states);
    } catch (error) {
      if (!isProblem(error)) throw error;
    }
    return states;
  }

  async #fuzzOne(cases: Cases, state: ToolState | undefined): Promise<ToolOutcome> {
    const { options } = this;
    const { name } = cases.tool;
    if (options.signal?.aborted) return INTERRUPTED;
    if (this.#server.lost && !state?.sightings.length)
      return outcomeOf([], { code: "closed", message: "Not run: the server did not come back." });
    const whole = await new ToolRun(this.#server, cases, options, state).run(this.seed);
    const isInterrupted = options.signal?.aborted;
    const tally = isInterrupted ? whole : withoutDoubtfulHang(name, whole);
    const unread = tally.successes === 0 ? tally.limit : undefined;
    const problem = tally.problem ?? unread ?? (tally.calls === 0 ? noValues(name) : undefined);
    const findings = this.#reported([
      ...(await this.#describe(tally.failures)),
      ...remarksOn(name, { ...tally, problem }),
    ]);
    this.#findings.push(...findings);
    this.#failures.push(...tally.failures.filter(({ fault }) => isToFix(fault)));
    const toolOutcome = outcomeOf(findings, isInterrupted ? undefined : problem);
    if (isInterrupted && toolOutcome.status === "passed") return INTERRUPTED;
    const description = `${plural(tally.calls, "call")}, ${tally.successes} succeeded`;
    const doubt = tally.isUnfinished ? "Its time was up." : tally.successes === 0 && "No valid call succeeded.";
    return { description, ...(toolOutcome.status === "passed" && doubt ? skipped(doubt) : toolOutcome) };
  }

  #reported(findings: Finding[]): Finding[] {
    return findings.filter((finding) => !this.options.screen?.accepts(finding));
  }

  async #describe(failures: Failure[]): Promise<Finding[]> {
    if (failures.length === 0) return [];
    const { describeFailure } = await import("./describe.js");
    return failures.map((failure) => {
      const finding = describeFailure(failure, this.#origin());
      this.options.onFault?.({ finding, suite: (file) => this.#suiteOf([failure], file) });
      return finding;
    });
  }

  async #suiteOf(failures: Failure[], save: string): Promise<{ yaml: string; notes: string[] }> {
    const { regressionSuite } = await import("./regression-suite.js");
    const apps = this.options.apps && this.#server.tools.some(isAppTool);
    const origin = { ...this.#origin(), options: { ...this.options, save } };
    return regressionSuite(failures, this.seed, origin, apps || undefined);
  }

  async #save(): Promise<void> {
    const { save, overwrite, onSaved } = this.options;
    if (save === undefined || this.#failures.length === 0) return;
    const { yaml, notes } = await this.#suiteOf(this.#failures, save);
    new FileGuard().write(save, { overwrite }, yaml);
    onSaved?.(notes);
  }

  #origin(): Origin {
    const { target, options, redactor } = this;
    const { hangTimeoutMs, given, player } = this.#server;
    return { target, options, redactor, secrets: this.#secrets, hangTimeoutMs, given, player };
  }

  #report(test: TestResult): void {
    this.#tests.push(test);
    this.options.onEvent?.({ type: "finished", test });
  }
}

async function casesOf(tool: ChosenTool, { log }: Connection): Promise<Cases | ProblemData> {
  try {
    return await Cases.of(tool, log.limits);
  } catch (error) {
    if (!(error instanceof SchemaError)) throw error;
    const message = `No arguments can be made for "${tool.name}", as its inputSchema is not valid: ${error.message}`;
    return { code: "bad-response", message, help: "Correct the schema." };
  }
}

function noValues(tool: string): ProblemData {
  const help = advice`Check that some object satisfies it. Give a hard parameter its value with {arg key=value}.`;
  return { code: "limit", message: `No arguments could be made from the inputSchema of "${tool}".`, help };
}

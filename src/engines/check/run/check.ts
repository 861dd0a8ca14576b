import { setImmediate as nextTurn } from "node:timers/promises";
import { advice } from "../../../base/report/advice.js";
import { isProblem, type ProblemData, usageProblem } from "../../../base/report/problem.js";
import {
  buildReport,
  erroredTest,
  isNothingChecked,
  joinReports,
  type Report,
  roundTime,
  STOPPED_ID,
} from "../../../base/report/report.js";
import { shellLine } from "../../../base/text/shell.js";
import { timeoutsOf } from "../../../services/client/connect.js";
import type { ValuesOf } from "../../../services/config/options.js";
import { viewOf } from "../../../wire/protocol/apps.js";
import { isRevision, REVISIONS, STATELESS } from "../../../wire/protocol/revisions.js";
import { describeTarget, isHttpTarget } from "../../../wire/target/target.js";
import { targetWords } from "../../../wire/target/target-words.js";
import { findBrowser } from "../../apps/browser/find-browser.js";
import { allowedViews } from "../../apps/view-source.js";
import { type Contract, normalizeContract } from "../../contract/contract.js";
import type { LintOptions } from "../../lint/lint-contract.js";
import { isListFault } from "../../lint/list-faults.js";
import { refuseMistakes } from "../../lint/selection.js";
import type { CheckContext } from "../context.js";
import type { CHECK_OPTIONS } from "../option-table.js";
import { Screening } from "../screening.js";
import { SINGLE_CHECKS } from "../single-checks.js";
import { launchReport } from "../whole/launch.js";
import { notChecked } from "../whole/not-checked.js";
import { PARTS, type PartName, type Plan, planOf } from "../whole/plan.js";
import type { SuiteInput } from "./suite.js";

export interface CheckInput extends ValuesOf<typeof CHECK_OPTIONS> {
  /** Files, folders or globs of suites. By default the config's `suites`. */
  paths?: string[];
  /** What the suites need besides. They run against the server that is checked, unless this says otherwise. */
  suiteInput?: SuiteInput;
  /** How a printed command names the server, in place of its command line or URL. */
  serverWords?: string[];
  /** @internal */
  neighbours?: LintOptions["neighbours"];
}

export const FUZZ = { seed: "1", calls: 100 };
const LAUNCH_MARGIN_MS = 10_000;

/** Every check that the options and the config give something to work on, as one Report. */
export async function run(context: CheckContext<CheckInput>): Promise<Report> {
  const { target, options, config } = context;
  const { contract = config.contract, paths = config.suites ?? [], allowTools = [] } = options;
  const needsTools = allowTools.length === 0 ? advice`Name the tools that may be called with {allowTools}.` : undefined;
  const lacking = {
    launch: isHttpTarget(target) ? "It is for a server on stdio." : undefined,
    diff: contract === undefined ? advice`Give a snapshot with {contract FILE}.` : undefined,
    suite: paths.length === 0 ? "Name a suite, or list some under suites in workbench.config.yaml." : undefined,
    app: needsTools ?? (findBrowser() ? undefined : "Install Chrome, Edge or Chromium, or set CHROME_PATH."),
    fuzz: needsTools,
  };
  const screening = await Screening.open(options, config);
  const plan = await planOf(options, screening.ignored, lacking);
  if (plan.has("lint")) await refuseMistakes({ ...options, only: undefined, ignore: undefined, ...plan.get("lint") });
  else if (options.live?.length) throw usageProblem(advice`{live} is part of lint, which this run leaves out.`);
  context.files.reads(contract);

  const parts = new Parts(context, screening, plan);
  const report = await parts.runAll(contract ?? "", paths);
  const ignored = [...(options.ignore ?? []), ...screening.ignored];
  const isWhole = !options.only?.length && !parts.isUnreachable && !report.interrupted;
  const isMissed = (part: keyof typeof lacking): boolean =>
    isWhole && lacking[part] !== undefined && !ignored.includes(part);
  const isOfSeveral = (revision = STATELESS as string): boolean =>
    revision !== STATELESS && revision !== REVISIONS.at(-1);
  const gaps = notChecked({
    server: options.serverWords ? shellLine(options.serverWords) : targetWords(target).join(" "),
    hasConfig: config.file !== undefined,
    tools: (isWhole && !ignored.includes("fuzz") && parts.listed?.tools) || [],
    allowTools,
    unrendered: isMissed("app") ? allowedViews(parts.listed?.tools ?? [], allowTools) : [],
    lacksSuite: isMissed("suite"),
    lacksContract: isMissed("diff"),
    mayHaveOlder:
      isWhole &&
      plan.has("conformance") &&
      !isRevision(options.protocolVersion) &&
      report.suites.some(({ protocolVersion }) => isOfSeveral(protocolVersion)),
  });
  return screening.conclude({ ...report, notChecked: gaps });
}

/** Runs the parts in turn, since a server may hold a lock or a port. Lint and diff use the lists that conformance read. */
class Parts {
  listed: Contract | undefined;
  readonly #reports = new Map<PartName, Report>();
  readonly #startedAt = performance.now();

  constructor(
    private readonly context: CheckContext<CheckInput>,
    private readonly screening: Screening,
    private readonly plan: Plan,
  ) {}

  /** Each later part would only wait for the same failure. */
  get isUnreachable(): boolean {
    return [...this.#reports.values()][0]?.tests[0]?.problem?.unreachable === true;
  }

  async runAll(contract: string, paths: string[]): Promise<Report> {
    const { target, options } = this.context;
    const { protocolVersion, calls = FUZZ.calls, suiteInput, signal } = options;
    const onContract = (listed: Contract): void => {
      this.listed = listed;
    };
    await this.#check("conformance", () => ({ newestOnly: true, onContract }));
    const lintPart = (): Promise<void> => this.#check("lint", () => nextTurn().then(() => this.#lintInput()));
    // If lint needs no server, it lets the launch start one and works meanwhile.
    const isLintOffline = this.#shared && !options.live?.length && this.#hasHandshake;
    if (isLintOffline) await Promise.all([lintPart(), this.#checkLaunch()]);
    else await lintPart().then(() => this.#checkLaunch());
    await this.#check("diff", () => this.#diffInput(contract));
    await this.#check("suite", () => ({
      paths,
      protocolVersions: protocolVersion && [protocolVersion],
      ...suiteInput,
    }));
    await this.#checkViews();
    await this.#check("fuzz", () => ({ ...FUZZ, calls }));

    // A server with no tools gives lint nothing to do, and is none the worse for it, unless its other text is.
    const lint = this.#reports.get("lint");
    if (lint && isNothingChecked(lint) && this.#reports.has("conformance")) {
      const tests = lint.tests.map((test) => ({ ...test, status: "passed" as const, skipReason: undefined }));
      if (lint.findings.some(({ level }) => level !== "note")) this.#reports.set("lint", { ...lint, tests });
      else this.#reports.delete("lint");
    }
    const inOrder = PARTS.flatMap((part) => this.#reports.get(part) ?? []);
    const whole = joinReports(inOrder, roundTime(performance.now() - this.#startedAt));
    // With this plan, an unreachable server is a fatal error, as in every other command.
    if (this.isUnreachable) options.onEvent?.({ type: "plan", suites: [describeTarget(target)], tests: whole.total });
    return signal?.aborted ? { ...whole, interrupted: true } : whole;
  }

  async #checkLaunch(): Promise<void> {
    const { target, options } = this.context;
    if (isHttpTarget(target)) return;
    // A server that hangs without its variables should not cost whole timeouts.
    const soFar = this.#reports.size > 0 ? performance.now() - this.#startedAt : Infinity;
    const startupTimeoutMs = Math.ceil(Math.min(timeoutsOf(options).startupTimeoutMs, LAUNCH_MARGIN_MS + 2 * soFar));
    const known = this.listed?.protocolVersion;
    const protocolVersion = isRevision(known) ? known : options.protocolVersion;
    await this.#run("launch", () => launchReport(target, { ...options, startupTimeoutMs, protocolVersion }));
  }

  /** Most servers have no view, and are none the worse for it. */
  async #checkViews(): Promise<void> {
    const { allowTools = [], plainHost } = this.context.options;
    if (plainHost || (this.listed && allowedViews(this.listed.tools, allowTools).length === 0)) return;
    await this.#check("app", () => ({ isAfterConformance: this.#reports.has("conformance") }));
    if (this.#reports.get("app")?.total === 0 && this.#reports.size > 1) this.#reports.delete("app");
  }

  /** Over HTTP a connection costs no start, and its answers tell lint something of hosts. */
  get #shared(): Contract | undefined {
    return isHttpTarget(this.context.target) ? undefined : this.listed;
  }

  /** Whether conformance met one. If not, lint starts the server to ask. */
  get #hasHandshake(): boolean {
    const checked = this.#reports.get("conformance")?.suites ?? [];
    return checked.some(({ protocolVersion = STATELESS }) => protocolVersion !== STATELESS);
  }

  #lintInput(): object {
    const [contract, checked = []] = [this.#shared, this.#reports.get("conformance")?.suites];
    const hasHandshake = this.#hasHandshake;
    const suite = { ...checked[0], name: describeTarget(this.context.target) };
    const wireFindings = this.#reports.get("conformance")?.findings.filter(isListFault);
    return { listed: contract && { contract, suite, wireFindings, hasHandshake, startedAt: performance.now() } };
  }

  async #diffInput(file: string): Promise<object> {
    const { target, options } = this.context;
    if (!this.#shared) return { before: file };
    const before = (await import("../../contract/read.js")).readUnsorted(file);
    const checked = this.#reports.get("conformance")?.suites ?? [];
    const revisions =
      before.revisions && (options.protocolVersion ?? "auto") === "auto"
        ? await (await import("../whole/revisions.js")).revisionsSince(before.revisions, checked, target, options)
        : undefined;
    // Conformance's lists will not do if they are for another kind of host, and they come without the views.
    const isEnough = before.apps === this.#shared.apps && !(before.views && this.#shared.tools.some(viewOf));
    const now = isEnough
      ? this.#shared
      : await (await import("../../contract/take.js")).takeContract(target, {
          ...options,
          plainHost: !before.apps,
          findsRevisions: false,
        });
    const names = { before: file, after: describeTarget(target) };
    return { before, after: normalizeContract({ ...now, revisions }), target: undefined, names, file };
  }

  #check(name: Exclude<PartName, "launch">, input: () => object | Promise<object>): Promise<void> {
    return this.#run(name, async () => {
      const given = { only: undefined, ignore: undefined, ...this.plan.get(name), ...(await input()) };
      return this.screening.run(name, this.context.part(SINGLE_CHECKS[name].options, given));
    });
  }

  /** A part that cannot run fails, and the others go on. */
  async #run(kind: PartName, work: () => Promise<Report>): Promise<void> {
    const { signal, onEvent } = this.context.options;
    if (!this.plan.has(kind) || signal?.aborted || this.isUnreachable) return;
    onEvent?.({ type: "started", suite: kind, testId: kind });
    try {
      this.#reports.set(kind, await work());
    } catch (error) {
      if (signal?.aborted) return;
      if (!isProblem(error)) throw error;
      this.#reports.set(kind, stopped(kind, error.data));
    }
  }
}

function stopped(kind: PartName, problem: ProblemData): Report {
  const tests = [erroredTest(STOPPED_ID, kind, problem, problem.location)];
  return buildReport({ kind, durationMs: 0, suites: [{ name: kind, file: "", durationMs: 0 }], tests, findings: [] });
}

import { advice } from "../../../base/report/advice.js";
import { isProblem, type ProblemData } from "../../../base/report/problem.js";
import {
  buildReport,
  erroredTest,
  isNothingChecked,
  joinReports,
  type Report,
  roundTime,
  STOPPED_ID,
} from "../../../base/report/report.js";
import type { ValuesOf } from "../../../services/config/options.js";
import { describeTarget, isHttpTarget } from "../../../wire/target/target.js";
import { targetWords } from "../../../wire/target/target-words.js";
import { select } from "../../lint/selection.js";
import type { CheckContext } from "../context.js";
import type { CHECK_OPTIONS } from "../option-table.js";
import { SINGLE_CHECKS } from "../single-checks.js";
import { launchReport } from "../whole/launch.js";
import { notChecked } from "../whole/not-checked.js";
import { PARTS, type PartName, planOf } from "../whole/plan.js";
import type { SuiteInput } from "./suite.js";

export interface CheckInput extends ValuesOf<typeof CHECK_OPTIONS> {
  /** Files, folders or globs of suites. By default the config's `suites`. */
  paths?: string[];
  /** What the suites need besides. They run against the server that is checked, unless this says otherwise. */
  suiteInput?: SuiteInput;
  /** How a printed command names the server, in place of its command line or URL. */
  serverWords?: string[];
}

const FUZZ = { seed: "1", calls: 100 };

/** Every check that the options and the config give something to work on, as one Report. */
export async function run(context: CheckContext<CheckInput>): Promise<Report> {
  const startedAt = performance.now();
  const { target, options, config } = context;
  const { contract = config.contract, paths = config.suites ?? [], allowTools = [], signal, onEvent } = options;
  const lacking = {
    launch: isHttpTarget(target) ? "It is for a server on stdio." : undefined,
    diff: contract === undefined ? advice`Give a snapshot with {contract FILE}.` : undefined,
    suite: paths.length === 0 ? "Name a suite, or list some under suites in workbench.config.yaml." : undefined,
    fuzz: allowTools.length === 0 ? advice`Name the tools that may be called with {allowTools}.` : undefined,
  };
  const plan = await planOf(options, lacking);
  // A mistake in lint's options is refused before the server starts.
  if (plan.has("lint")) select({ ...options, only: undefined, ignore: undefined, ...plan.get("lint") });
  context.files.reads(contract);

  const reports = new Map<PartName, Report>();
  const isUnreachable = (): boolean => [...reports.values()][0]?.tests[0]?.problem?.unreachable === true;
  async function runPart(part: PartName, work: () => Promise<Report>): Promise<void> {
    if (!plan.has(part) || signal?.aborted || isUnreachable()) return;
    onEvent?.({ type: "started", suite: part, testId: part });
    try {
      reports.set(part, await work());
    } catch (error) {
      if (signal?.aborted) return;
      if (!isProblem(error)) throw error;
      reports.set(part, stopped(part, error.data));
    }
  }
  const runCheck = (name: Exclude<PartName, "launch">, input: object = {}): Promise<void> =>
    runPart(name, async () => {
      const part = context.part(SINGLE_CHECKS[name].options, {
        only: undefined,
        ignore: undefined,
        ...plan.get(name),
        ...input,
      });
      return (await SINGLE_CHECKS[name].load()).run(part as never);
    });

  await runCheck("conformance");
  await runCheck("lint", { baseline: undefined });
  if (!isHttpTarget(target)) await runPart("launch", () => launchReport(target, options, false));
  await runCheck("diff", { before: contract });
  await runCheck("suite", {
    paths,
    protocolVersions: options.protocolVersion && [options.protocolVersion],
    ...options.suiteInput,
  });
  await runCheck("fuzz", { ...FUZZ, calls: options.calls ?? FUZZ.calls });

  // A server with no tools gives lint nothing to do, and is none the worse for it.
  const lint = reports.get("lint");
  if (lint && isNothingChecked(lint) && reports.size > 1) reports.delete("lint");
  const whole = joinReports(
    PARTS.flatMap((part) => reports.get(part) ?? []),
    roundTime(performance.now() - startedAt),
  );
  if (isUnreachable()) onEvent?.({ type: "plan", suites: [describeTarget(target)], tests: whole.total });
  const isWhole = !options.only?.length && !isUnreachable();
  const isMissed = (part: keyof typeof lacking): boolean =>
    isWhole && !!lacking[part] && !options.ignore?.includes(part);
  const gaps = notChecked({
    server: (options.serverWords ?? targetWords(target)).join(" "),
    hasConfig: config.file !== undefined,
    uncalled: isMissed("fuzz") ? lint?.hostMatrix?.rows.flatMap(({ tool }) => (tool ? { name: tool } : [])) : undefined,
    lacksSuite: isMissed("suite"),
    lacksContract: isMissed("diff"),
    mayHaveOlder: false,
  });
  return { ...whole, notChecked: gaps };
}

/** A part that could not run fails, and the others go on. */
function stopped(kind: PartName, problem: ProblemData): Report {
  const tests = [erroredTest(STOPPED_ID, kind, problem, problem.location)];
  return buildReport({ kind, durationMs: 0, suites: [{ name: kind, file: "", durationMs: 0 }], tests, findings: [] });
}

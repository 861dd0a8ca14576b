import { readText } from "../../../base/files/read-text.js";
import { usageProblem } from "../../../base/report/problem.js";
import { isFailure, type Report, type TestResult } from "../../../base/report/report.js";
import { masked } from "../../../base/secrets/boundary.js";
import type { SuiteInput } from "../../../engines/check/run/suite.js";
import { runCheck } from "../../../engines/check/run-check.js";
import { BUILT_IN_KINDS } from "../../../engines/suite/assertions/index.js";
import { parseSuite } from "../../../engines/suite/load.js";
import { referencesOf, type Suite } from "../../../engines/suite/model.js";
import { configFor } from "../../../services/config/config.js";
import type { CustomAssertion } from "../../../services/config/plugin-api.js";
import { loadPlugins } from "../../../services/config/plugins.js";
import { type Environment, log } from "../environment.js";
import type { ChosenServer } from "../kernel/state.js";
import { eventsTo } from "../progress.js";
import { ArgumentsProblem, type Call } from "../tool.js";
import { classify, Unlisted } from "./classify.js";
import type { TestingContext } from "./context.js";
import type { CauseType } from "./run-result.js";

interface Request extends Pick<SuiteInput, "tags" | "ids" | "updateSnapshots" | "timeoutMs"> {
  specText?: string;
  specPath?: string;
  server?: string;
}

interface Outcome {
  report: Omit<Report, "tests"> & { tests: (TestResult & { cause?: CauseType })[] };
  file: string;
  /** Masked. */
  specText?: string;
  /** Set if it replaced the suite's own server. */
  server?: ChosenServer;
}

/** What a suite that was given as text is called in its report. */
const TEXT_FILE = "spec.yaml";

let pluginKinds: Promise<CustomAssertion[]> | undefined;

export async function runSuite(
  { environment, targets, joined }: TestingContext,
  request: Request,
  call: Call,
): Promise<Outcome> {
  const { specText: text, specPath, server: name, ...options } = request;
  const specText = text?.trim() ? text : undefined;
  const file = specText === undefined ? specPath : TEXT_FILE;
  if (!file) throw new ArgumentsProblem("Give specText or specPath.");
  if (specText === undefined) targets.checkFile(file);
  const named = name === undefined ? undefined : await targets.choose(name);
  const fallback = named ?? joined?.selected();
  const [assertions, allowed, unlisted] = [
    await pluginAssertions(environment),
    await targets.allowed(),
    new Unlisted(),
  ];
  let finish = (): Pick<Outcome, "specText" | "server"> => ({});
  const input: SuiteInput = {
    ...{ ...options, assertions, target: named?.target, defaultTarget: fallback?.target },
    ...{ redactor: environment.redactor, signal: call.signal, onEvent: eventsTo(call) },
    read(reading) {
      const suite = parseSuite(specText ?? readText(file), file, reading);
      if (targets.isConfined && specText !== undefined) refuseVariables(suite);
      // Only by its end has the run's redactor learned all of the suite's secrets.
      finish = () => ({ ...masked({ specText }, reading.redactor), server: suite.server ? named : fallback });
      return [suite];
    },
    findServer: (each) => targets.named(each),
    // Every format's server passes here, with its placeholders filled, before anything starts.
    adjustTarget: (target) => targets.permitted(target, allowed),
    beforeClosing: unlisted.lookUp,
    annotate: (report) => ({
      ...report,
      tests: report.tests.map((test) => (isFailure(test) ? { ...test, cause: classify(test, unlisted.has) } : test)),
    }),
  };
  return {
    report: await runCheck("suite", input, { config: configFor(environment.config, named?.name) }),
    file,
    ...finish(),
  };
}

/** Masking hides a value, but not what a tool derives from it, nor whether an assertion on it passes. */
function refuseVariables(suite: Suite): void {
  const variable = referencesOf(suite).find(({ name }) => name === "env");
  if (!variable) return;
  throw usageProblem(
    `${variable.source} was refused: this server is confined, so specText cannot read the environment.`,
    "Write the value out, and give the server by its name.",
  );
}

export function pluginAssertions(environment: Environment): Promise<CustomAssertion[]> {
  pluginKinds ??= assertionsOf(environment);
  return pluginKinds;
}

/** A plugin is code that a suite can call with any arguments, so a confined server loads none. */
async function assertionsOf(environment: Environment): Promise<CustomAssertion[]> {
  const { config, settings } = environment;
  const { assertions } = await loadPlugins(settings.isConfined ? [] : (config.plugins ?? []), {
    log: (line) => log(environment, "info", line),
    warn: (message) => log(environment, "warn", message),
    reserved: { commands: [], assertions: BUILT_IN_KINDS },
  });
  return assertions;
}

import { readText } from "../../../base/files/read-text.js";
import { maskedError, usageProblem } from "../../../base/report/problem.js";
import { isFailure, type Report, type TestResult } from "../../../base/report/report.js";
import { masked } from "../../../base/secrets/boundary.js";
import { Redactor } from "../../../base/secrets/redact.js";
import { BUILT_IN_KINDS } from "../../../engines/suite/assertions/index.js";
import { parseSuite } from "../../../engines/suite/load.js";
import { referencesOf, type Suite } from "../../../engines/suite/model.js";
import { runSuites } from "../../../engines/suite/run/run-suites.js";
import type { CustomAssertion } from "../../../services/config/plugin-api.js";
import { loadPlugins } from "../../../services/config/plugins.js";
import { type Environment, log } from "../environment.js";
import type { ChosenServer } from "../kernel/state.js";
import { eventsTo } from "../progress.js";
import { Targets } from "../targets.js";
import { ArgumentsProblem, type Call } from "../tool.js";
import { classify } from "./classify.js";
import type { TestingContext } from "./context.js";
import type { CauseType } from "./run-result.js";
import { Unlisted } from "./unlisted.js";

interface Request {
  specText?: string;
  specPath?: string;
  server?: string;
  timeoutMs?: number;
}

interface Outcome {
  report: Omit<Report, "tests"> & { tests: (TestResult & { cause?: CauseType })[] };
  file: string;
  /** Masked. */
  specText?: string;
  /** Set if it took the place of the suite's own. */
  server?: ChosenServer;
}

/** What a suite that was given as text is called in its report. */
const TEXT_FILE = "spec.yaml";

let pluginKinds: Promise<CustomAssertion[]> | undefined;

/** With a redactor of its own: a suite may name any word as a secret, which must not spoil later answers. */
export async function runSuite(context: TestingContext, request: Request, call: Call): Promise<Outcome> {
  const shared = context.environment.redactor;
  const redactor = new Redactor(shared.masks);
  redactor.addEnvironment(process.env);
  const environment = { ...context.environment, redactor };
  try {
    const { report, specText, ...rest } = await run(
      { ...context, environment, targets: new Targets(environment) },
      request,
      call,
    );
    return { ...rest, ...masked(masked({ report, specText }, redactor), shared) };
  } catch (error) {
    throw maskedError(error, redactor);
  }
}

async function run({ environment, targets, joined }: TestingContext, request: Request, call: Call): Promise<Outcome> {
  const { config, redactor } = environment;
  const specText = request.specText?.trim() ? request.specText : undefined;
  const file = specText === undefined ? request.specPath : TEXT_FILE;
  if (!file) throw new ArgumentsProblem("Give specText or specPath.");
  if (specText === undefined) targets.checkFile(file);
  const named = request.server === undefined ? undefined : await targets.choose(request.server);
  const fallback = named ?? joined?.selected();
  pluginKinds ??= assertionsOf(environment);
  const reading = { assertions: await pluginKinds, hasOwnServer: fallback !== undefined, redactor };
  const suite = parseSuite(specText ?? readText(file), file, reading);
  if (targets.isConfined && specText !== undefined) refuseVariables(suite);
  const server = suite.server ? named : fallback;
  const allowed = await targets.allowed();
  const unlisted = new Unlisted();
  const report = await runSuites([suite], {
    ...targets.options(call, request.timeoutMs),
    target: server?.target,
    findServer: (name) => targets.named(name),
    // Every format's server passes here, with its placeholders filled, before anything starts.
    adjustTarget: (target) => targets.permitted(target, allowed),
    snapshotsDir: config.defaults?.snapshotsDir,
    beforeClosing: unlisted.lookUp,
    onEvent: eventsTo(call),
  });
  const tests = report.tests.map((test) => (isFailure(test) ? { ...test, cause: classify(test, unlisted.has) } : test));
  return { report: { ...report, tests }, file, specText, server };
}

/** Masking hides a value, but not what a tool makes of it, nor whether an assertion on it holds. */
function refuseVariables(suite: Suite): void {
  const variable = referencesOf(suite).find(({ name }) => name === "env");
  if (!variable) return;
  throw usageProblem(
    `${variable.source} was refused: this server is confined, so specText cannot read the environment.`,
    "Write the value out, and give the server by its name.",
  );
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

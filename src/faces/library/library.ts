import type { ProgressEvent } from "../../base/report/events.js";
import { maskedError } from "../../base/report/problem.js";
import type { Report } from "../../base/report/report.js";
import { masked, stored } from "../../base/secrets/boundary.js";
import { Redactor } from "../../base/secrets/redact.js";
import type { ConformanceOptions } from "../../engines/conformance/options.js";
import type { Contract } from "../../engines/contract/contract.js";
import type { ContractOptions } from "../../engines/contract/take.js";
import type { DiffOptions } from "../../engines/diff/diff.js";
import type { Inspection } from "../../engines/explore/inspect.js";
import type { FuzzOptions } from "../../engines/fuzz/options.js";
import type { LintServerOptions } from "../../engines/lint/lint.js";
import type { LintOptions } from "../../engines/lint/lint-contract.js";
import type { RunOptions } from "../../engines/suite/run/options.js";
import type { Connection } from "../../services/client/connection.js";
import type { CustomAssertion } from "../../services/config/plugin-api.js";
import { FORMATS, type FormatName } from "../../services/reporters/formats.js";
import type { HttpTarget, Target } from "../../wire/target/target.js";

export interface RunSuiteOptions
  extends Omit<RunOptions, "adjustTarget" | "findServer" | "redactor" | "trace" | "onConnected" | "onDiscovered"> {
  /** Assertion kinds of your own. */
  assertions?: CustomAssertion[];
}

/**
 * Runs suites: files, folders or globs. A failing test or an unreachable server is in the Report. A bad file, or a
 * filter that matches nothing, is thrown as a Problem.
 *
 * @example
 * const report = await runSuite("tests/notes.yaml");
 * assert.ok(isSuccess(report), await renderReport(report));
 */
export async function runSuite(paths: string | string[], options: RunSuiteOptions = {}): Promise<Report> {
  const [{ findSuites }, { forAll, loadSuite }, { runSuites }, { checkVariables }] = await Promise.all([
    import("../../engines/suite/find.js"),
    import("../../engines/suite/load.js"),
    import("../../engines/suite/run/run-suites.js"),
    import("../../engines/suite/run/select.js"),
  ]);
  return withMasks(options, async (given) => {
    const reading = {
      assertions: given.assertions,
      hasOwnServer: given.target !== undefined,
      redactor: given.redactor,
    };
    const suites = forAll(await findSuites([paths].flat()), (file) => loadSuite(file, reading));
    checkVariables(suites, typeof given.vars === "object" ? Object.keys(given.vars) : []);
    return runSuites(suites, given);
  });
}

/** All that a server says of itself. */
export async function inspect(connection: Connection): Promise<Inspection> {
  const { redactor } = connection.log;
  return withMasks({ redactor }, async () => (await import("../../engines/explore/inspect.js")).inspect(connection));
}

/** Says which hosts will refuse or change a server's tools. It calls none of them. */
export async function lintServer(target: Target, options: LintServerOptions = {}): Promise<Report> {
  const engine = await import("../../engines/lint/lint.js");
  return withMasks(options, (given) => engine.lintServer(target, given));
}

/** `lintServer` for a snapshot file. */
export async function lintSnapshot(file: string, options: LintOptions = {}): Promise<Report> {
  const engine = await import("../../engines/lint/lint.js");
  return withMasks(options, (given) => engine.lintSnapshot(file, given));
}

/** Checks a server against the specification. A server that cannot be reached is in the Report; a bad option is thrown. */
export async function checkConformance(target: Target, options: ConformanceOptions = {}): Promise<Report> {
  const engine = await import("../../engines/conformance/check.js");
  return withMasks(options, (given) => engine.checkServer(target, given));
}

/** A server's whole contract, as `mcp-workbench snapshot` saves it. */
export async function takeSnapshot(target: Target, options: ContractOptions = {}): Promise<Contract> {
  const { takeContract } = await import("../../engines/contract/take.js");
  return withMasks(
    options,
    (given) => takeContract(target, given),
    (contract, redactor) => stored(contract, redactor, "contract"),
  );
}

/** The contract in a snapshot, the output of `inspect --json` or an mcp-breakbench baseline. */
export async function readSnapshot(file: string): Promise<Contract> {
  return (await import("../../engines/contract/read.js")).readContract(file);
}

/** Calls the tools that `allowTools` names with generated arguments, as `mcp-workbench fuzz` does. */
export async function fuzz(target: Target, options: FuzzOptions): Promise<Report> {
  const engine = await import("../../engines/fuzz/fuzz.js");
  return withMasks(options, (given) => engine.fuzzServer(target, given));
}

/** What the change from one contract to another breaks. Each is a Contract, or the path of a snapshot. */
export async function diffSnapshots(
  before: Contract | string,
  after: Contract | string,
  options: DiffOptions = {},
): Promise<Report> {
  const read = async (side: Contract | string): Promise<Contract> =>
    typeof side === "string" ? readSnapshot(side) : side;
  const { diffContracts } = await import("../../engines/diff/diff.js");
  return withMasks(options, async (given) => diffContracts(await read(before), await read(after), given));
}

/** Forgets a server's tokens, and any sign-in that failed, so that the next connection signs in anew. */
export async function signOut(target: HttpTarget): Promise<void> {
  (await import("../../services/auth/index.js")).signOut(target);
}

/** A Report as text. `terminal` is what the command prints, without colour. */
export async function renderReport(report: Report, format: FormatName | "terminal" = "terminal"): Promise<string> {
  if (format !== "terminal") return FORMATS[format].render(report);
  return (await import("../../services/reporters/terminal/live.js")).renderTerminal(report);
}

/** Calls an engine, and masks what it returns, emits and throws. */
async function withMasks<Options extends object, T>(
  options: Options & { redactor?: Redactor; onEvent?(event: ProgressEvent): void },
  work: (options: Options & { redactor: Redactor }) => Promise<T>,
  mask: (value: T, redactor: Redactor) => T = masked,
): Promise<T> {
  const { redactor = new Redactor(), onEvent } = options;
  redactor.addEnvironment(process.env);
  const forward = onEvent && ((event: ProgressEvent): void => onEvent(masked(event, redactor)));
  try {
    return mask(await work({ ...options, redactor, onEvent: forward }), redactor);
  } catch (error) {
    throw maskedError(error, redactor);
  }
}

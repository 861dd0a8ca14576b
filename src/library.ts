import type { CustomAssertion } from "./config/plugin-api.js";
import type { ConformanceOptions } from "./conformance/options.js";
import type { DiffOptions } from "./contract/diff/diff.js";
import type { LintServerOptions } from "./contract/lint/lint.js";
import type { LintOptions } from "./contract/lint/lint-contract.js";
import type { Contract } from "./contract/snapshot/contract.js";
import type { ContractOptions } from "./contract/snapshot/take.js";
import type { FuzzOptions } from "./fuzz/options.js";
import { maskedError } from "./report/problem.js";
import type { Report } from "./report/report.js";
import { FORMATS, type FormatName } from "./reporters/formats.js";
import { Redactor } from "./secrets/redact.js";
import type { RunOptions } from "./suite/run/options.js";
import type { HttpTarget, Target } from "./trace/target.js";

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
    import("./suite/find.js"),
    import("./suite/load.js"),
    import("./suite/run/run-suites.js"),
    import("./suite/run/select.js"),
  ]);
  const redactor = new Redactor();
  const reading = { assertions: options.assertions, hasOwnServer: options.target !== undefined, redactor };
  redactor.addEnvironment(process.env);
  try {
    const suites = forAll(await findSuites([paths].flat()), (file) => loadSuite(file, reading));
    checkVariables(suites, typeof options.vars === "object" ? Object.keys(options.vars) : []);
    return await runSuites(suites, { ...options, redactor });
  } catch (error) {
    // A test runner prints what is thrown, with the quoted line of the suite.
    throw maskedError(error, redactor);
  }
}

/** Says which hosts will refuse or change a server's tools. It calls none of them. */
export async function lintServer(target: Target, options?: LintServerOptions): Promise<Report> {
  return (await import("./contract/lint/lint.js")).lintServer(target, options);
}

/** `lintServer` for a snapshot file. */
export async function lintSnapshot(file: string, options?: LintOptions): Promise<Report> {
  return (await import("./contract/lint/lint.js")).lintSnapshot(file, options);
}

/** Checks a server against the specification. A server that cannot be reached is in the Report; a bad option is thrown. */
export async function checkConformance(target: Target, options?: ConformanceOptions): Promise<Report> {
  return (await import("./conformance/check.js")).checkServer(target, options);
}

/** A server's whole contract, as `mcp-workbench snapshot` saves it. */
export async function takeSnapshot(target: Target, options?: ContractOptions): Promise<Contract> {
  return (await import("./contract/snapshot/take.js")).takeContract(target, options);
}

/** The contract in a snapshot, the output of `inspect --json` or an mcp-breakbench baseline. */
export async function readSnapshot(file: string): Promise<Contract> {
  return (await import("./contract/snapshot/read.js")).readContract(file);
}

/** Calls the tools that `allowTools` names with generated arguments, as `mcp-workbench fuzz` does. */
export async function fuzz(target: Target, options: FuzzOptions): Promise<Report> {
  return (await import("./fuzz/fuzz.js")).fuzzServer(target, options);
}

/** What the change from one contract to another breaks. Each is a Contract, or the path of a snapshot. */
export async function diffSnapshots(
  before: Contract | string,
  after: Contract | string,
  options?: DiffOptions,
): Promise<Report> {
  const read = async (side: Contract | string): Promise<Contract> =>
    typeof side === "string" ? readSnapshot(side) : side;
  return (await import("./contract/diff/diff.js")).diffContracts(await read(before), await read(after), options);
}

/** Forgets a server's tokens, and any sign-in that failed, so that the next connection signs in anew. */
export async function signOut(target: HttpTarget): Promise<void> {
  (await import("./auth/index.js")).signOut(target);
}

/** A Report as text. `terminal` is what the command prints, without colour. */
export async function renderReport(report: Report, format: FormatName | "terminal" = "terminal"): Promise<string> {
  if (format !== "terminal") return FORMATS[format].render(report);
  return (await import("./reporters/terminal/live.js")).renderTerminal(report);
}

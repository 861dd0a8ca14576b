import { maskedError } from "../../base/report/problem.js";
import type { Report } from "../../base/report/report.js";
import { masked, stored } from "../../base/secrets/boundary.js";
import { Redactor } from "../../base/secrets/redact.js";
import type { AppOptions } from "../../engines/apps/check-views.js";
import type { CommonInput } from "../../engines/check/context.js";
import type { CheckName, InputOf } from "../../engines/check/registry.js";
import type { CheckInput } from "../../engines/check/run/check.js";
import type { SuiteInput } from "../../engines/check/run/suite.js";
import type { ConformanceOptions } from "../../engines/conformance/options.js";
import type { Contract } from "../../engines/contract/contract.js";
import type { ContractOptions } from "../../engines/contract/take.js";
import type { DiffOptions } from "../../engines/diff/diff.js";
import type { Inspection } from "../../engines/explore/inspect.js";
import type { FuzzOptions } from "../../engines/fuzz/options.js";
import type { LintServerOptions } from "../../engines/lint/lint.js";
import type { LintOptions } from "../../engines/lint/lint-contract.js";
import { type ConnectOptions, connect as connectTo } from "../../services/client/connect.js";
import type { Connection } from "../../services/client/connection.js";
import { findServer, loadConfig } from "../../services/config/config.js";
import { FORMATS, type FormatName } from "../../services/reporters/formats.js";
import type { HttpTarget, Target } from "../../wire/target/target.js";

export interface ConfigOption {
  /** `false` leaves out the `server`, `defaults` and `toolArguments` of workbench.config.yaml in the working directory. */
  config?: boolean;
}

type Internal = "adjustTarget" | "findServer" | "defaultServer" | "redactor" | "trace" | "onConnected";
export type RunSuiteOptions = Omit<SuiteInput, Internal | "paths" | "read" | "defaultTarget" | "annotate"> &
  ConfigOption;

export type CheckOptions = Omit<CheckInput, "suiteInput" | "serverWords"> &
  Pick<CommonInput, "signal" | "onEvent"> &
  Pick<SuiteInput, "assertions"> &
  Pick<FuzzOptions, "toolArguments"> &
  ConfigOption;

/**
 * Starts or reaches a server and agrees on a revision. A name is one of workbench.config.yaml, or of a host's config.
 *
 * @example
 * await using server = await connect({ command: "node", args: ["server.js"] });
 * const result = await server.callTool("get_weather", { city: "Seoul" });
 */
export async function connect(server: Target | string, options: ConnectOptions = {}): Promise<Connection> {
  if (typeof server !== "string") return connectTo(server, options);
  const { redactor = new Redactor() } = options;
  const target = await findServer(server, { config: await loadConfig(), redactor }).catch((error: unknown) => {
    throw maskedError(error, redactor);
  });
  return connectTo(target, { ...options, redactor });
}

/**
 * All that `mcp-workbench check` does, as one Report with a part for each check.
 *
 * @example
 * const report = await check({ command: "node", args: ["server.js"] }, { allowTools: ["get_*"] });
 * assert.ok(isSuccess(report), await renderReport(report));
 */
export function check(target: Target, options: CheckOptions = {}): Promise<Report> {
  return run("check", { ...options, target });
}

/**
 * Runs suites: files, folders or globs. A failing test or an unreachable server is in the Report. A bad file, or a
 * filter that matches nothing, is thrown as a Problem.
 *
 * @example
 * const report = await runSuite("tests/notes.yaml");
 * assert.ok(isSuccess(report), await renderReport(report));
 */
export function runSuite(paths: string | string[], options: RunSuiteOptions = {}): Promise<Report> {
  return run("suite", { ...options, paths: [paths].flat() });
}

/** All that a server says about itself. */
export async function inspect(connection: Connection): Promise<Inspection> {
  const { redactor } = connection.log;
  return withMasks(redactor, async () => (await import("../../engines/explore/inspect.js")).inspect(connection));
}

/** Says which hosts will refuse or change a server's tools. It calls none of them. */
export function lintServer(target: Target, options: LintServerOptions & ConfigOption = {}): Promise<Report> {
  return run("lint", { ...options, target });
}

/** `lintServer` for a snapshot file. */
export function lintSnapshot(snapshot: string, options: LintOptions & ConfigOption = {}): Promise<Report> {
  return run("lint", { ...options, snapshot });
}

/** Checks a server against the specification. A server that cannot be reached is in the Report; a bad option is thrown. */
export function checkConformance(target: Target, options: ConformanceOptions & ConfigOption = {}): Promise<Report> {
  return run("conformance", { ...options, target });
}

/** A server's whole contract, as `mcp-workbench snapshot` saves it. */
export async function takeSnapshot(target: Target, options: ContractOptions = {}): Promise<Contract> {
  const { takeContract } = await import("../../engines/contract/take.js");
  const { redactor = new Redactor() } = options;
  const mask = (contract: Contract): Contract => stored(contract, redactor, "contract");
  return withMasks(redactor, () => takeContract(target, { ...options, redactor }), mask);
}

/** The contract in a snapshot, the output of `inspect --json` or an mcp-breakbench baseline. */
export async function readSnapshot(file: string): Promise<Contract> {
  return (await import("../../engines/contract/read.js")).readContract(file);
}

/** Calls the tools that `allowTools` names with generated arguments, as `mcp-workbench fuzz` does. */
export function fuzz(target: Target, options: FuzzOptions & ConfigOption = {}): Promise<Report> {
  return run("fuzz", { ...options, target });
}

/** Calls a tool and judges its view in the user's browser, as `mcp-workbench app` does. */
export function checkApp(target: Target, tool: string, options: AppOptions & ConfigOption = {}): Promise<Report> {
  return run("app", { ...options, tool, target });
}

/** What the change from one contract to another breaks. Each is a Contract, or the path of a snapshot. */
export function diffSnapshots(
  before: Contract | string,
  after: Contract | string,
  options: DiffOptions & ConfigOption = {},
): Promise<Report> {
  return run("diff", { ...options, before, after });
}

/** Forgets a server's tokens, and any sign-in that failed, so that the next connection signs in again. */
export async function signOut(target: HttpTarget): Promise<void> {
  (await import("../../services/auth/index.js")).signOut(target);
}

/** A Report as text. `terminal` is what the command prints, without colour. */
export async function renderReport(report: Report, format: FormatName | "terminal" = "terminal"): Promise<string> {
  if (format !== "terminal") return FORMATS[format].render(report);
  return (await import("../../services/reporters/terminal/live.js")).renderTerminal(report);
}

async function run<Name extends CheckName>(
  name: Name,
  input: InputOf<Name> & CommonInput & ConfigOption,
): Promise<Report> {
  const { runCheck } = await import("../../engines/check/run-check.js");
  return runCheck(name, input, { config: input.config === false ? {} : await loadConfig() });
}

/** Calls an engine that is no check, and masks what it returns and throws. */
async function withMasks<T>(redactor: Redactor, work: () => Promise<T>, mask = masked<T>): Promise<T> {
  try {
    return mask(await work(), redactor);
  } catch (error) {
    throw maskedError(error, redactor);
  }
}

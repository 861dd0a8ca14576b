import { entriesOf, type JsonObject, jsonType } from "../../../base/json/value.js";
import type { Report } from "../../../base/report/report.js";
import { buildArguments } from "../../../base/schema/arguments/arguments.js";
import { parseAssignment } from "../../../base/schema/arguments/assignment.js";
import type { Redactor } from "../../../base/secrets/redact.js";
import type { CustomAssertion } from "../../../services/config/plugin-api.js";
import type { Target } from "../../../wire/target/target.js";
import { findSuites } from "../../suite/find.js";
import { forAll, loadSuite } from "../../suite/load.js";
import type { Suite } from "../../suite/model.js";
import type { RunOptions } from "../../suite/run/options.js";
import { runSuites } from "../../suite/run/run-suites.js";
import { checkVariables } from "../../suite/run/select.js";
import type { CheckContext } from "../context.js";

export interface SuiteInput extends RunOptions {
  /** Files, folders or globs. */
  paths?: string[];
  /** In place of `paths`, for suites that are not files as they stand. */
  read?(reading: Pick<SuiteInput, "assertions"> & { hasOwnServer: boolean; redactor: Redactor }): Suite[];
  /** For suites of which none names a server. */
  defaultTarget?: Target;
  /** Assertion kinds of your own. */
  assertions?: readonly CustomAssertion[];
  /** Adds to the report, before it is masked. */
  annotate?(report: Report): Report;
}

export async function run(context: CheckContext<SuiteInput>): Promise<Report> {
  const { suites, options } = await readSuites(context, context.options.paths ?? []);
  // 0 lifts the minimum of the config file, and is no reason to measure.
  const report = await runSuites(suites, { ...options, minCoverage: options.minCoverage || undefined });
  return context.options.annotate?.(report) ?? report;
}

export async function readSuites(
  context: CheckContext<SuiteInput>,
  paths: string[],
): Promise<{ suites: Suite[]; options: RunOptions }> {
  const { read, assertions, target, defaultTarget, redactor, adjustTarget, vars, varPairs = [] } = context.options;
  const { server: defaultServer } = context.config;
  const reading = { assertions, defaultServer, hasOwnServer: (target ?? defaultTarget) !== undefined, redactor };
  const found = read ? [] : await findSuites(paths);
  context.files.reads(...found);
  const suites = read?.(reading) ?? forAll(found, (file) => loadSuite(file, reading));
  checkVariables(suites, [...Object.keys(vars ?? {}), ...varPairs.map((pair) => parseAssignment(pair).key)]);
  const options: RunOptions = {
    ...context.options,
    defaultServer,
    target: target ?? (suites.some(({ server }) => server) ? undefined : defaultTarget),
    adjustTarget: (each) => context.admit(adjustTarget?.(each) ?? each),
    vars: vars ?? ((written) => variablesFrom(varPairs, written)),
  };
  return { suites, options };
}

/** A value takes the type of the one that it replaces, and is text otherwise. `name:=JSON` gives any type. */
function variablesFrom(pairs: string[], written: JsonObject): JsonObject {
  const typed = entriesOf(written).filter(([, value]) => value !== null);
  const schema = {
    type: "object",
    properties: Object.fromEntries(typed.map(([name, value]) => [name, { type: jsonType(value) }])),
  };
  return pairs.reduce((vars, pair) => buildArguments([pair], schema, vars).arguments, written);
}

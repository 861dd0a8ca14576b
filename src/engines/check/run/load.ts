import { usageProblem } from "../../../base/report/problem.js";
import type { Report } from "../../../base/report/report.js";
import type { Invocation } from "../../../services/client/invocation.js";
import type { ValuesOf } from "../../../services/config/options.js";
import { benchSuite, benchTool } from "../../load/bench.js";
import { type LOAD_OPTIONS, THRESHOLD_OPTIONS } from "../../load/option-table.js";
import type { BenchToolOptions } from "../../load/options.js";
import type { CheckContext } from "../context.js";
import type { SuiteInput } from "./suite.js";

type Input = ValuesOf<typeof LOAD_OPTIONS> & BenchToolOptions & SuiteInput & { call?: Omit<Invocation, "name"> };

export async function run(context: CheckContext<Input>): Promise<Report> {
  const { tool: name = "", call, force, suite: file, protocolVersion } = context.options;
  const thresholds = Object.fromEntries(Object.entries(context.options).filter(([key]) => key in THRESHOLD_OPTIONS));
  if (file === undefined)
    return benchTool(context.target, { name, force, ...call }, { ...context.options, thresholds });
  const { suites, options } = await (await import("./suite.js")).readSuites(context, [file]);
  const [suite, second] = suites;
  if (!suite || second) throw usageProblem(`${file} holds ${suites.length} suites, and --suite takes one.`);
  return benchSuite(suite, { ...options, thresholds, protocolVersions: protocolVersion && [protocolVersion] });
}

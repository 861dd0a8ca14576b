import { usageProblem } from "../../../base/report/problem.js";
import type { Report } from "../../../base/report/report.js";
import type { Invocation } from "../../../services/client/invocation.js";
import { benchSuite, benchTool } from "../../load/bench.js";
import type { BenchToolOptions } from "../../load/options.js";
import type { CheckContext } from "../context.js";
import type { SuiteInput } from "./suite.js";

type Input = BenchToolOptions & SuiteInput & { call?: Omit<Invocation, "name"> };

export async function run(context: CheckContext<Input>): Promise<Report> {
  const { tool: name = "", call, force, suite: file, protocolVersion } = context.options;
  if (file === undefined) return benchTool(context.target, { name, force, ...call }, context.options);
  const { suites, options } = await (await import("./suite.js")).readSuites(context, [file]);
  const [suite, second] = suites;
  if (!suite || second) throw usageProblem(`${file} holds ${suites.length} suites, and --suite takes one.`);
  return benchSuite(suite, { ...options, protocolVersions: protocolVersion && [protocolVersion] });
}

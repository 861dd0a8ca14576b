import type { Report } from "../../../base/report/report.js";
import type { ConformanceOptions } from "../../conformance/options.js";
import type { CheckContext } from "../context.js";

export async function run(context: CheckContext<ConformanceOptions>): Promise<Report> {
  const { options } = context;
  const { from } = options;
  if (from !== undefined) return (await import("../../conformance/trace/check-trace.js")).checkTrace(from, options);
  return (await import("../../conformance/check.js")).checkServer(context.target, options);
}

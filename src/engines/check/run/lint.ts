import { usageProblem } from "../../../base/report/problem.js";
import type { Report } from "../../../base/report/report.js";
import { type LintServerOptions, lintServer, lintSnapshot, withObservations } from "../../lint/lint.js";
import { type LintInput, lintContract } from "../../lint/lint-contract.js";
import { select } from "../../lint/selection.js";
import type { CheckContext } from "../context.js";

/** `listed` is what another part of the run has read of the server. */
type Input = LintServerOptions & { snapshot?: string; listed?: LintInput };

export async function run(context: CheckContext<Input>): Promise<Report> {
  const { options } = context;
  const { snapshot, target, listed } = options;
  if (listed) return lintContract(await withObservations(listed, context.target, options), select(options), options);
  if (snapshot !== undefined && target)
    throw usageProblem("Both a snapshot and a server were given.", "Lint one at a time.");
  const report = await (snapshot === undefined ? lintServer(context.target, options) : lintSnapshot(snapshot, options));
  // With this plan, an unreachable server is a fatal error, as in every other command.
  if (report.tests.some(({ problem }) => problem?.unreachable))
    options.onEvent?.({ type: "plan", suites: report.suites.map(({ name }) => name), tests: report.total });
  return report;
}

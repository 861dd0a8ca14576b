// What the reports say when a command ends with a fatal problem.
import { kindOf } from "../../base/files/paths.js";
import type { ProblemData } from "../../base/report/problem.js";
import { buildReport, erroredTest, isSuccess, STOPPED_ID } from "../../base/report/report.js";
import { masked } from "../../base/secrets/boundary.js";
import type { Context } from "./context.js";
import { latestRun, listReporters, type ReportFlags, writeReport } from "./reporting.js";

/** Writes each report as failed, with the problem as a test. The caller shows the problem, so stdout gets no report. */
export async function reportStop(context: Context<ReportFlags>, problem: ProblemData): Promise<void> {
  const { report: written, plugins } = latestRun;
  if (written && !isSuccess(written)) return;
  const { location } = problem;
  const suite = { name: location?.file ?? "mcp-workbench", file: location?.file ?? "", durationMs: 0 };
  const stop = masked(erroredTest(STOPPED_ID, suite.name, problem, location), context.redactor);
  const report = buildReport({
    durationMs: 0,
    findings: [],
    ...(written && { durationMs: written.durationMs, findings: written.findings }),
    suites: [...(written?.suites ?? []).filter(({ name }) => name !== suite.name), suite],
    tests: [...(written?.tests ?? []), stop],
    interrupted: context.signal.aborted || undefined,
  });
  latestRun.report = report;
  for (const chosen of listReporters(context.flags, plugins)) {
    const { name, output = "-" } = chosen;
    // A mistyped command line makes no new file, and a pipe gets no second report.
    const isWanted =
      output === "-"
        ? name === "github" && !context.flags.json
        : kindOf(output) === "file" || (!written && problem.code !== "usage");
    // A file that the guard protects is left alone, and may be what the problem is about.
    if (isWanted) await writeReport(context, plugins, chosen, report).catch(() => {});
  }
}

import { isSuccess, joinReports, type Report } from "../../../../src/base/report/report.js";
import { overviewOf, tallyOf } from "../../../../src/services/reporters/common/overview.js";
import { explainRun } from "../../../../src/services/reporters/common/summary.js";
import { styleFor } from "../../../../src/services/reporters/terminal/style.js";
import { drawVerdict } from "../../../../src/services/reporters/terminal/summary.js";
import type { en } from "../locales/en.js";
import { briefly } from "./explain.js";
import type { Outcome } from "./outcome.js";

/** Summarises several outcomes in one line. Success means that all ran, something passed and nothing failed. */
export function conclude(
  outcomes: Outcome[],
  text: typeof en,
): { level: "info" | "warning" | "error"; message: string } {
  const reports = outcomes.flatMap(({ report }) => report ?? []);
  const problems = outcomes.flatMap(({ problem }) => problem ?? []);
  if (outcomes.length === 1 && problems[0]) return { level: "error", message: briefly(problems[0]) };
  const isGood = problems.length === 0 && reports.every(isSuccess);
  const [check] = reports.filter(({ notChecked }) => notChecked);
  if (check) {
    const { pass, fail } = text.command.report;
    const tally = tallyOf(overviewOf(check, text.command), text.command);
    return { level: isGood ? "info" : "error", message: `${isGood ? pass : fail}  ${tally}` };
  }
  // The counts do not show a spec that did not run, so force the verdict to a failure.
  const whole: Report = { ...joinReports(reports), interrupted: isGood ? undefined : true };
  const reason = problems.length > 0 ? text.couldNotRun(problems.length) : reports.flatMap(explainRun)[0]?.message;
  const message = [drawVerdict(whole, styleFor({}, text.command, {})), reason].filter(Boolean).join(". ");
  return { level: isGood ? (whole.passed > 0 ? "info" : "warning") : "error", message };
}

import { isSuccess, type Report } from "../../base/report/report.js";
import { explainRun } from "./common/summary.js";

/** The report with its verdict, which a reader could not tell from the counts. */
export function withVerdict(report: Report): object {
  const reasons = explainRun(report).map(({ name, message }) => ({ rule: name, message }));
  return { ...report, success: isSuccess(report), reasons: reasons.length > 0 ? reasons : undefined };
}

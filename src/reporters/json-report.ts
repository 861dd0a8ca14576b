import { isSuccess, type Report } from "../report/report.js";
import { renderJson } from "./json.js";
import { explainRun } from "./summary.js";

/** The report with its verdict, which a reader could not tell from the counts. */
export function renderJsonReport(report: Report): string {
  const reasons = explainRun(report).map(({ name, message }) => ({ rule: name, message }));
  return renderJson({ ...report, success: isSuccess(report), reasons: reasons.length > 0 ? reasons : undefined });
}

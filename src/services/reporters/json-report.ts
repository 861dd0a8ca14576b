import { isSuccess, partsOf, type Report } from "../../base/report/report.js";
import { explainRun } from "./common/summary.js";

/** The report with its verdict, which a reader could not tell from the counts. */
export function withVerdict(report: Report): object {
  const reasons = explainRun(report).map(({ name, message }) => ({ rule: name, message }));
  const verdicts = partsOf(report).map(isSuccess);
  const parts = report.parts?.map((part, index) => ({ ...part, success: verdicts[index] }));
  return { ...report, parts, success: isSuccess(report), reasons: reasons.length > 0 ? reasons : undefined };
}

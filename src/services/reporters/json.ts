import { stringifyJson } from "../../base/json/codec.js";
import { isSuccess, partsOf, type Report } from "../../base/report/report.js";
import { visible } from "../../base/text/escape.js";
import { explainRun } from "./common/summary.js";

/** Two-space JSON. The controls that JSON leaves raw are escaped too, which changes no value. */
export function renderJson(document: unknown): string {
  return `${visible(stringifyJson(document, 2))}\n`;
}

/** The report with its verdict, which a reader could not tell from the counts. */
export function withVerdict(report: Report): object {
  const reasons = explainRun(report).map(({ name, message }) => ({ rule: name, message }));
  const verdicts = partsOf(report).map(isSuccess);
  const parts = report.parts?.map((part, index) => ({ ...part, success: verdicts[index] }));
  return { ...report, parts, success: isSuccess(report), reasons: reasons.length > 0 ? reasons : undefined };
}

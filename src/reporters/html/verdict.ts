import { isSuccess, type Report, type Status } from "../../report/report.js";
import { countsText, explainLowCoverage, isAllSkipped, runFacts, strictText, verdictText } from "../summary.js";
import { html, type Markup } from "./markup.js";
import { meter, statusMark } from "./parts.js";

export function verdictSection(report: Report): Markup {
  const status = runStatus(report);
  const reasons = [strictText(report), ...explainLowCoverage(report).map(({ message }) => message)].filter(Boolean);
  return html`<div class="verdict">
    <h1 class="${status}">${statusMark(status)}${verdictText(report)}</h1>
    <p><strong>${countsText(report)}</strong><span class="muted"> · ${runFacts(report).join(" · ")}</span></p>
    ${
      report.total > 0 &&
      meter([
        ["failed", report.failed],
        ["error", report.errors],
        ["passed", report.passed],
        ["skipped", report.skipped],
      ])
    }
    ${reasons.map((reason) => html`<p class="reason">${reason}</p>`)}
  </div>`;
}

function runStatus(report: Report): Status {
  if (!isSuccess(report)) return "failed";
  return isAllSkipped(report) ? "skipped" : "passed";
}

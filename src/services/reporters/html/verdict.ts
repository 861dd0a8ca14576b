import { isSuccess, type Report, type Status } from "../../../base/report/report.js";
import {
  countsText,
  countWarned,
  explainLowCoverage,
  isAllSkipped,
  namedParts,
  reasonsText,
  runFacts,
  verdictText,
} from "../common/summary.js";
import { html, type Markup } from "./markup.js";
import { meter, statusMark } from "./parts.js";

export function verdictSection(report: Report): Markup {
  const status = runStatus(report);
  const warned = countWarned(report.tests);
  const reasons = [reasonsText(report), ...explainLowCoverage(report).map(({ message }) => message)].filter(Boolean);
  return html`<div class="verdict">
    <h1 class="${status}">${statusMark(status)}${verdictText(report)}</h1>
    <p><strong>${countsText(report)}</strong><span class="muted"> · ${runFacts(report).join(" · ")}</span></p>
    ${
      report.total > 0 &&
      meter([
        ["failed", report.failed],
        ["error", report.errors],
        ["passed", report.passed - warned],
        ["warning", warned],
        ["skipped", report.skipped],
      ])
    }
    ${namedParts(report).map((part) => html`<p class="row">${statusMark(runStatus(part))}<b>${part.kind}</b><span class="muted">${countsText(part)}</span></p>`)}
    ${reasons.map((reason) => html`<p class="reason">${reason}</p>`)}
  </div>`;
}

function runStatus(report: Report): Status | "warning" {
  if (!isSuccess(report)) return "failed";
  if (countWarned(report.tests) > 0) return "warning";
  return isAllSkipped(report) ? "skipped" : "passed";
}

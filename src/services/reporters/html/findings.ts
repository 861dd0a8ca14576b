import { failsRun, type Report } from "../../../base/report/report.js";
import { explainFinding } from "../common/explain.js";
import { readableFindings } from "../common/findings-by-rule.js";
import { explanationDetails } from "./explanation.js";
import { html, type Markup } from "./markup.js";
import { bounded } from "./parts.js";

const MOST_OPEN_FINDINGS = 20;
const MOST_PLACES = 50;

export function findingsSection(report: Report): Markup | undefined {
  const rows = readableFindings(report, { most: MOST_PLACES }).map((finding, index) => {
    const explanation = explainFinding(finding);
    const details = explanationDetails(explanation);
    const cells = html`
      <span class="pill level ${finding.level === "error" ? "failed" : finding.level}">${finding.level}</span>
      <span class="title">${bounded(explanation.message)}</span>
      <code class="aside">${finding.rule}</code>`;
    if (details.source === "") return html`<div class="finding row">${cells}</div>`;
    const isOpen = index < MOST_OPEN_FINDINGS && (finding.level === "error" || failsRun(finding, report));
    return html`<details class="finding"${isOpen && " open"}>
      <summary class="row">${cells}</summary><div class="body">${details}</div>
    </details>`;
  });
  return rows.length > 0 ? html`<div class="card">${rows}</div>` : undefined;
}

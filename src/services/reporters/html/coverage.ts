import { type Coverage, type CoverageItem, isCovered } from "../../../base/report/coverage.js";
import { lowCoverage, type Report } from "../../../base/report/report.js";
import { coverageText } from "../common/summary.js";
import { html, type Markup } from "./markup.js";
import { meter } from "./parts.js";

const MOST_OPEN_ITEMS = 100;

export function coverageSection(report: Report): Markup | undefined {
  const low = lowCoverage(report);
  const cards = report.coverage?.map((entry) => serverCard(entry, low.includes(entry), report.minCoverage)) ?? [];
  return cards.length > 0 ? html`${cards}` : undefined;
}

function serverCard(coverage: Coverage, isLow: boolean, minimum: number | undefined): Markup {
  const { server, covered, total, items, incomplete } = coverage;
  return html`<details class="card coverage"${items.length <= MOST_OPEN_ITEMS && " open"}>
    <summary class="row">
      <span class="title">
        <b>${server}</b> ${isLow && html`<span class="pill failed">below the minimum of ${minimum}%</span>`}
      </span>
      <span class="aside">${coverageText(coverage)}</span>
      ${meter([
        [isLow ? "failed" : "passed", covered],
        ["skipped", total - covered],
      ])}
    </summary>
    ${incomplete && html`<p class="body reason">${incomplete}</p>`}
    <div class="scroll" tabindex="0"><table>
      <thead><tr><th>Kind</th><th>Name</th><th>Calls</th><th>Parameters</th><th>Outcomes seen</th></tr></thead>
      <tbody>${items.map(itemRow)}</tbody>
    </table></div>
  </details>`;
}

function itemRow(item: CoverageItem): Markup {
  const { kind, name, calls, parameters, outcomes } = item;
  const tags = parameters.map(({ name, used }) =>
    used ? html`<code class="tag">${name}</code> ` : html`<code class="tag unused">${name} <i>unused</i></code> `,
  );
  return html`<tr>
    <td class="muted">${kind}</td>
    <td><code>${name}</code></td>
    <td>${isCovered(item) ? calls : html`<span class="pill warning">${calls > 0 ? `${calls} failed` : "none"}</span>`}</td>
    <td>${tags}</td>
    <td class="muted">${outcomes.join(", ")}</td>
  </tr>`;
}

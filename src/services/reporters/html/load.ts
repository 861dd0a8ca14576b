import type { Load } from "../../../base/report/load.js";
import { errorKindsText, errorsText, figureRows, loadSummary, operationTable } from "../common/load.js";
import { distributionChart, latencyChart, throughputChart } from "./load-charts.js";
import { type Content, html, type Markup } from "./markup.js";

export function loadSection(load: Load): Markup {
  const tiles = figureRows(load).map(({ name, value, before, change }) =>
    tile(name, value, before && `${change} from ${before}`),
  );
  const errors = load.errors > 0 ? html`<span class="reason">${errorsText(load)}</span>` : errorsText(load);
  const earlier = load.earlier && html`, compared with <code>${load.earlier.file}</code>`;
  return html`<div class="card load">
      <p class="whole"><b>${load.workload}</b> <span class="muted">${loadSummary(load)}${earlier}</span></p>
      <div class="tiles whole">${tiles}${tile("errors", errors, errorKindsText(load))}</div>
      ${load.calls > 0 && [distributionChart(load), throughputChart(load), latencyChart(load)]}
    </div>
    ${load.operations.length > 1 && operations(load)}`;
}

function tile(name: string, value: Content, note: string | undefined): Markup {
  return html`<div><div class="label">${name}</div><b>${value}</b>${note && html`<div class="label">${note}</div>`}</div>`;
}

function operations(load: Load): Markup {
  const [titles, ...rows] = operationTable(load);
  return html`<div class="card scroll operations" tabindex="0"><table>
    <thead><tr>${titles.map((title) => html`<th>${title}</th>`)}</tr></thead>
    <tbody>${rows.map((cells) => html`<tr>${cells.map((cell) => html`<td>${cell}</td>`)}</tr>`)}</tbody>
  </table></div>`;
}

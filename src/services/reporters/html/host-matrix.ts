import { stringifyJson } from "../../../base/json/codec.js";
import type { HostMatrix } from "../../../base/report/host-matrix.js";
import type { Report } from "../../../base/report/report.js";
import { lint } from "../../../base/text/locales/en/lint.js";
import { type Cell, formatTokens, matrixRows, type ShownRow } from "../common/host-matrix.js";
import { type ObservedHost, observedHosts } from "../common/observations.js";
import { connectionText } from "../common/summary.js";
import { html, type Markup } from "./markup.js";
import { folded, statusMark, textBlock } from "./parts.js";

const LOOKS: Record<Cell, [tone: string, word: string]> = {
  fine: ["passed", "fine"],
  changed: ["note", "changed"],
  unconfirmed: ["warning", "refused?"],
  refused: ["failed", "refused"],
};
const UNOBVIOUS: Cell[] = ["changed", "unconfirmed"];
const MOST_TOOLS_WITH_VIEWS = 200;

export function hostMatrixSection(report: Report, matrix: HostMatrix): Markup {
  const rows = matrixRows(report, matrix);
  const views = rows.flatMap((row) => viewsOf(row, matrix)).slice(0, MOST_TOOLS_WITH_VIEWS);
  return html`<div class="card matrix">
    ${report.suites.map((suite) => html`<p class="row"><b class="title">${suite.name}</b><span class="aside">${connectionText(suite)}</span></p>`)}
    <div class="scroll" tabindex="0"><table>
      <thead><tr><th>${lint.tool}</th>${matrix.hosts.map(({ title, observed }) => html`<th>${title}${observed && html`<br>${observed.version}`}</th>`)}<th>${lint.tokens}</th></tr></thead>
      <tbody>${rows.map((row) => tableRow(row, matrix))}</tbody>
    </table></div>
    <p class="legend muted">
      ${UNOBVIOUS.map((cell) => html`<span>${pill(cell)} ${lint.cells[cell]}</span>`)}
      <span>${lint.knownAs(matrix.serverName)}</span>
    </p>
  </div>
  ${observedHosts(matrix, lint.observed, MOST_TOOLS_WITH_VIEWS).map(observedSection)}
  ${views.length > 0 && folded("What the model receives", html`<div class="views">${views}</div>`)}`;
}

function observedSection({ heading, tools, more }: ObservedHost): Markup {
  if (tools.length === 0) return html`<p>${heading}</p>`;
  const blocks = tools.map(({ tool, details }) => textBlock(tool, details.join("\n")));
  return folded(heading, html`<div class="views">${blocks}${more > 0 && lint.observed.more(more)}</div>`);
}

function tableRow({ tool, test, cells, verdicts, tokens }: ShownRow, { hosts }: HostMatrix): Markup {
  const rulesAt = (index: number): string[] | undefined => verdicts[hosts[index]?.id ?? ""]?.rules;
  return html`<tr>
    <td><span class="name">${statusMark(test.status)}${tool === undefined ? lint.server : html`<code>${tool}</code>`}</span></td>
    ${cells.map((cell, index) => html`<td>${cell === "fine" ? html`<span class="muted">fine</span>` : pill(cell, rulesAt(index))}</td>`)}
    <td class="muted">${formatTokens(tokens)}</td>
  </tr>`;
}

function pill(cell: Cell, rules: string[] = []): Markup {
  const [tone, word] = LOOKS[cell];
  return html`<span class="pill ${tone}" title="${rules.join(", ")}">${word}</span>`;
}

function viewsOf({ tool, verdicts }: ShownRow, { hosts }: HostMatrix): Markup[] {
  const blocks = hosts.flatMap(({ id, title }) => {
    const receives = verdicts[id]?.receives;
    return receives ? textBlock(title, stringifyJson(receives, 2)) : [];
  });
  return tool !== undefined && blocks.length > 0 ? [folded(tool, html`<div class="values">${blocks}</div>`)] : [];
}

import { isSuccess, type Report } from "../../../base/report/report.js";
import { formatDuration } from "../../../base/text/escape.js";
import { en } from "../../../base/text/locales/en/index.js";
import { foldedText, type Item, overviewOf, tallyOf } from "../common/overview.js";
import { explanationDetails } from "./explanation.js";
import { html, type Markup } from "./markup.js";
import { bounded, statusMark, textBlock } from "./parts.js";

const MOST_OPEN = 10;
const MOST_SHOWN = 100;

/** How a report of `check` opens. */
export function overviewSection(report: Report): Markup {
  const overview = overviewOf(report, en);
  const { server, parts, items, notChecked } = overview;
  const status = isSuccess(report) ? "passed" : "failed";
  const facts = [server, formatDuration(report.durationMs)].filter(Boolean).join(" · ");
  const rest = foldedText(overview, MOST_SHOWN, en).join(" · ");
  return html`<div class="verdict">
      <h1 class="${status}">${statusMark(status)}${status === "passed" ? "Passed" : "Failed"}</h1>
      <p><strong>${tallyOf(overview, en)}</strong><span class="muted"> · ${bounded(facts)}</span></p>
    </div>
    <section id="overview">
      <div class="card">${parts.map(({ name, status, facts }) => html`<p class="row part">${statusMark(status)}<b>${bounded(name)}</b><span class="muted">${bounded(facts)}</span></p>`)}</div>
      ${items.length > 0 && html`<h2>What to fix</h2><div class="card">${items.slice(0, MOST_SHOWN).map(item)}</div>`}
      ${rest && html`<p class="muted"><a href="#findings">${rest}</a></p>`}
      ${notChecked.length > 0 && html`<h2>${en.check.notChecked}</h2><div class="card gaps">${notChecked.map(({ what, command }) => textBlock(what, command))}</div>`}
    </section>`;
}

function item(each: Item, index: number): Markup {
  return html`<details class="finding"${each.fails && index < MOST_OPEN && " open"}>
    <summary class="row">
      <span class="pill level ${each.level === "error" ? "failed" : each.level}">${each.level}</span>
      <span class="title">${bounded(each.message)}</span>
      <code class="aside">${bounded(each.name)}</code>
    </summary>
    <div class="body">${explanationDetails(each)}</div>
  </details>`;
}

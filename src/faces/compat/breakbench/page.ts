import { stringifyJson } from "../../../base/json/codec.js";
import { sortKeys } from "../../../base/json/sort.js";
import { type Content, html, Markup } from "../../../services/reporters/html/markup.js";
import { describeDrift } from "./drift.js";
import type { CaseReceipt, Receipt } from "./receipt.js";

const STYLE = [
  ":root{color-scheme:light dark}",
  "body{font:15px/1.5 system-ui,sans-serif;max-width:72rem;margin:2rem auto;padding:0 1rem}",
  "table{border-collapse:collapse;width:100%}",
  "th,td{border-bottom:1px solid #8886;padding:.4rem .6rem;text-align:left;vertical-align:top}",
  "pre{white-space:pre-wrap;overflow-wrap:anywhere;background:#8882;padding:.6rem;margin:.3rem 0}",
  ".good{color:light-dark(#11632e,#6fdd8b)}.bad{color:light-dark(#b3141f,#ff8f8a)}",
].join("");

export function renderPage({
  drift,
  cases,
  not_run: notRun = [],
  stderr,
  system_error: error,
  tools,
}: Receipt): string {
  const section = (title: string, body: Content): Markup => html`<h2>${title}</h2>${body || html`<p>None.</p>`}`;
  const drifts = drift.map(
    (each) => html`<li><b>${each.kind}</b> <code>${each.tool}</code> ${describeDrift(each)}</li>`,
  );
  const table = html`<table>
    <thead><tr><th>Id</th><th>Tool</th><th>Outcome</th><th>Detail</th></tr></thead>
    <tbody>${cases.map(row)}</tbody></table>`;
  const page = html`<!doctype html>
    <html lang="en">
    <head>
      <meta charset="utf-8">
      <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
      <meta name="viewport" content="width=device-width, initial-scale=1">
      <title>mcp-breakbench report</title>
      <style>${new Markup(STYLE)}</style>
    </head>
    <body><main>
      <h1>mcp-breakbench report</h1>
      <p>Tools listed: ${tools.length}. This shows what the listed calls did. It certifies nothing about security.</p>
      ${section("System error", error !== null && html`<p><b class="bad">${error.kind}</b> ${error.detail}</p>`)}
      ${notRun.length > 0 && html`<p>Not run: ${notRun.join(", ")}</p>`}
      ${section("Drift", drift.length > 0 && html`<ul>${drifts}</ul>`)}
      ${section("Cases", cases.length > 0 && table)}
      ${section("Server stderr", stderr !== "" && html`<pre>${stderr}</pre>`)}
    </main></body>
    </html>`;
  return `${page.source}\n`;
}

function row({ id, tool, outcome, detail, expectations_met: isMet, ...values }: CaseReceipt): Markup {
  const isGood = isMet ?? outcome === "PASS";
  const tone = outcome === "SAFE_SKIP_NOT_ALLOWLISTED" ? "" : isGood ? "good" : "bad";
  const remark = isMet !== undefined && (isMet ? " (as expected)" : " (not as expected)");
  return html`<tr><td>${id}</td><td><code>${tool}</code></td><td class="${tone}">${outcome}${remark}</td>
    <td>${detail}<details><summary>Arguments and result</summary>
    <pre>${stringifyJson(sortKeys(values), 2)}</pre></details></td></tr>`;
}

import { createHash } from "node:crypto";
import { isSuccess, joinReports, partsOf, type Report, type Status } from "../../../base/report/report.js";
import { VERSION } from "../../../base/util/version.js";
import {
  countsText,
  countWarned,
  explainLowCoverage,
  isAllSkipped,
  namedParts,
  PRODUCT,
  reasonsText,
  runFacts,
  verdictText,
} from "../common/summary.js";
import { coverageSection } from "./coverage.js";
import { findingsSection } from "./explanation.js";
import { hostMatrixSection } from "./host-matrix.js";
import { latencySection } from "./latency.js";
import { loadSection } from "./load.js";
import { html, Markup } from "./markup.js";
import { overviewSection } from "./overview.js";
import { meter, statusMark } from "./parts.js";
import { SCRIPT } from "./script.js";
import { STYLE } from "./style.js";
import { failuresSection, testAnchors, testsSection } from "./tests.js";
import { viewsSection } from "./views.js";

/** One page that loads nothing and needs no script. */
export function renderHtml(report: Report): string {
  const parts = partsOf(report);
  const ofParts = (draw: (part: Report) => Markup | undefined): Markup | undefined => {
    const drawn = parts.flatMap((part) => draw(part) ?? []);
    return drawn.length > 0 ? html`${drawn}` : undefined;
  };
  // A host matrix shows its own tests, and a load its own latencies.
  const listed = joinReports(parts.filter(({ hostMatrix }) => !hostMatrix));
  const timed = listed.tests.filter(({ part = 0 }) => !listed.parts?.[part]?.load);
  const anchors = testAnchors(listed.tests);
  const sections = [
    {
      id: "hosts",
      title: "Hosts",
      body: ofParts((part) => part.hostMatrix && hostMatrixSection(part, part.hostMatrix)),
    },
    { id: "load", title: "Load", body: ofParts(({ load }) => load && loadSection(load)) },
    { id: "failures", title: "Failures", body: report.notChecked ? undefined : failuresSection(listed, anchors) },
    { id: "views", title: "Views", body: viewsSection(report) },
    { id: "findings", title: report.notChecked ? "All findings" : "Findings", body: findingsSection(report) },
    { id: "tests", title: "Tests", body: testsSection(listed, anchors) },
    { id: "latency", title: "Latency", body: latencySection(timed, anchors) },
    { id: "coverage", title: "Coverage", body: ofParts(coverageSection) },
  ].filter(({ body }) => body !== undefined);
  const page = html`<!doctype html>
    <html lang="en">
    <head>
      <meta charset="utf-8">
      <meta http-equiv="Content-Security-Policy" content="${contentSecurityPolicy()}">
      <meta name="viewport" content="width=device-width, initial-scale=1">
      <title>${verdictText(report)}: ${countsText(report)} · ${PRODUCT}</title>
      <link rel="icon" href="data:,">
      <style>${new Markup(STYLE)}</style>
    </head>
    <body>
      <header>
        <span class="brand">${PRODUCT} <span class="muted">${VERSION}</span></span>
        <nav>${sections.map(({ id, title }) => html`<a href="#${id}">${title}</a>`)}</nav>
        <button id="theme" type="button" hidden>Switch theme</button>
      </header>
      <main>
        ${report.notChecked ? overviewSection(report) : verdictSection(report)}
        ${sections.map(({ id, title, body }) => html`<section id="${id}"><h2>${title}</h2>${body}</section>`)}
      </main>
      <script>${new Markup(SCRIPT)}</script>
    </body>
    </html>`;
  return `${page.source}\n`;
}

function contentSecurityPolicy(): string {
  const hash = (text: string): string => `'sha256-${createHash("sha256").update(text).digest("base64")}'`;
  const sources = `style-src ${hash(STYLE)}; script-src ${hash(SCRIPT)}; img-src data:`;
  return `default-src 'none'; ${sources}; base-uri 'none'; form-action 'none'`;
}

function verdictSection(report: Report): Markup {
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

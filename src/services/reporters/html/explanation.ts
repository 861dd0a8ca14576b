import { formatLocation, type Location } from "../../../base/report/problem.js";
import { failsRun, type Report } from "../../../base/report/report.js";
import { diffLines } from "../common/diff-lines.js";
import { type Explanation, explainFinding } from "../common/explain.js";
import { readableFindings } from "../common/findings-by-rule.js";
import { sourceExcerpt } from "../common/source-excerpt.js";
import { html, type Markup } from "./markup.js";
import { bounded, labelled, textBlock } from "./parts.js";

const SIDE_CLASSES = { "+": "actual", "-": "expected", " ": "context" };

export function explanationBlock(explanation: Explanation): Markup {
  return html`<div class="explanation">
    <p class="message"><code class="tag">${explanation.name}</code> ${bounded(explanation.message)}</p>
    ${explanationDetails(explanation)}
  </div>`;
}

/** Everything but the name and the message. */
export function explanationDetails({ location, expected, actual, diff, help, url, evidence }: Explanation): Markup {
  const values = [
    expected !== undefined && textBlock("Expected", expected),
    actual !== undefined && textBlock("Actual", actual),
  ].filter(Boolean);
  return html`
    ${location && source(location)}
    ${values.length > 0 && html`<div class="values">${values}</div>`}
    ${diff && diffBlock(diff)}
    ${evidence.map(({ label, text }) => textBlock(label, text))}
    ${help && html`<p class="help"><strong>Help</strong> ${bounded(help)}</p>`}
    ${url && html`<p class="reference"><a href="${url}" rel="noreferrer">${url}</a></p>`}`;
}

function source(location: Location): Markup {
  const excerpt = sourceExcerpt(location);
  if (!excerpt) return labelled(formatLocation(location), undefined);
  const { before, marked, after, carets } = excerpt;
  const gutter = html`<span class="gutter">${location.line}</span>`;
  // An invisible copy of the line's start aligns the carets under wide characters and tabs too.
  const pointer = html`<span class="unseen">${gutter}${before}</span>${carets}`;
  return labelled(
    formatLocation(location),
    html`<pre class="source" tabindex="0">
      <span class="line">${gutter}${before}<b>${marked}</b>${after}</span>
      <span class="line carets" aria-hidden="true">${pointer}</span>
    </pre>`,
  );
}

function diffBlock(diff: string): Markup {
  const lines = diffLines(bounded(diff)).map(
    ({ side, text }) => html`<span class="line ${SIDE_CLASSES[side]}">${text}</span>`,
  );
  return labelled("Difference", html`<pre class="diff">${lines}</pre>`);
}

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

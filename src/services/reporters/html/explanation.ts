import { formatLocation, type Location } from "../../../base/report/problem.js";
import { diffLines } from "../common/diff-lines.js";
import type { Explanation } from "../common/explain.js";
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

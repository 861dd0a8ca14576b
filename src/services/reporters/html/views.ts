import type { Report } from "../../../base/report/report.js";
import { html, type Markup } from "./markup.js";
import { statusMark } from "./parts.js";

export function viewsSection({ tests }: Report): Markup | undefined {
  // A stored report may have been edited, and anything but Base64 could make the URL another.
  const shown = tests.filter(({ screenshot = "" }) => /^[A-Za-z\d+/]+=*$/.test(screenshot));
  if (shown.length === 0) return undefined;
  const figures = shown.map(
    ({ testId, status, warning, screenshot }) => html`<figure>
      <figcaption class="row">${statusMark(warning ? "warning" : status)}${testId}</figcaption>
      <img alt="The view in ${testId}" src="data:image/png;base64,${screenshot}">
    </figure>`,
  );
  return html`<div class="shots">${figures}</div>`;
}

import type { Status } from "../../../base/report/report.js";
import { formatDuration } from "../../../base/text/escape.js";
import { clip } from "../common/printable.js";
import { type Content, html, type Markup } from "./markup.js";

const LONGEST_TEXT = 20_000;
const THINNEST_SHARE = 0.006;

/** Drawn by the style sheet, with a shape of its own for each status, so that colour is never the only sign. */
export function statusMark(status: Status | "warning"): Markup {
  return html`<i class="mark ${status}" role="img" aria-label="${status}"></i>`;
}

/** A bar of shares, of which even the smallest can be seen. The text beside it gives the numbers. */
export function meter(parts: [Status | "warning", number][]): Markup {
  const present = parts.filter(([, count]) => count > 0);
  const total = present.reduce((sum, [, count]) => sum + count, 0);
  let x = 0;
  const bars = present.map(([status, count]) => {
    const width = Math.max(count / total, THINNEST_SHARE);
    x += width;
    return html`<rect class="${status}" x="${(x - width).toFixed(4)}" width="${width.toFixed(4)}" height="1"/>`;
  });
  const box = `0 0 ${x.toFixed(4)} 1`;
  return html`<svg class="meter" viewBox="${box}" preserveAspectRatio="none" aria-hidden="true">${bars}</svg>`;
}

export function bounded(text: string): string {
  return clip(text, LONGEST_TEXT);
}

export function labelled(label: string, content: Content): Markup {
  return html`<div class="block"><div class="label">${label}</div>${content}</div>`;
}

export function textBlock(label: string, text: string): Markup {
  return labelled(label, html`<pre><code>${bounded(text.trimEnd())}</code></pre>`);
}

export function folded(summary: string, content: Content): Markup {
  return html`<details class="fold"><summary>${summary}</summary>${content}</details>`;
}

/** Most calls to a local server take a few milliseconds, where the fraction still tells them apart. */
export function preciseDuration(milliseconds: number): string {
  return milliseconds < 10 ? `${Number(milliseconds.toFixed(1))} ms` : formatDuration(milliseconds);
}

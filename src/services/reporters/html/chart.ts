import { html, type Markup } from "./markup.js";

// The y of the axis, in pixels. Horizontal positions are in percent, so that text keeps its size in a narrow window.
export const AXIS_Y = 146;
const TALLEST_BAR = 96;
const SHORTEST_BAR = 3;
const LABEL_HEIGHT = 14;

/** A marker at a horizontal position, from 0 to 1. */
export interface Mark {
  share: number;
  text: string;
}

export function axisLine(ticks: Mark[]): Markup {
  const labels = ticks.map(({ share, text }) => {
    const x = percent(share);
    const anchor = (share === 0 && "start") || (share === 1 && "end") || "middle";
    return html`
      <line class="axis" x1="${x}" x2="${x}" y1="${AXIS_Y}" y2="${AXIS_Y + 4}"/>
      <text x="${x}" y="${AXIS_Y + 18}" text-anchor="${anchor}">${text}</text>`;
  });
  return html`<line class="axis" x1="0" x2="100%" y1="${AXIS_Y}" y2="${AXIS_Y}"/>${labels}`;
}

/** Each label has a row to itself, because they may fall on the same spot. */
export function markerLines(markers: Mark[]): Markup {
  const drawn = markers.map(({ share, text }, row) => {
    const [x, top] = [percent(share), row * LABEL_HEIGHT];
    const side = share > 0.5 ? html`dx="-5" text-anchor="end"` : html`dx="5"`;
    return {
      line: html`<line class="marker" x1="${x}" x2="${x}" y1="${top + 2}" y2="${AXIS_Y}"/>`,
      label: html`<text class="figure" x="${x}" y="${top + 11}" ${side}>${text}</text>`,
    };
  });
  return html`${drawn.map(({ line }) => line)}${drawn.map(({ label }) => label)}`;
}

export interface Bar {
  good: number;
  bad: number;
  title: string;
}

/** Bars side by side, with failures on top. Any non-zero value stays visible. */
export function stackedBars(bars: Bar[], fullest: number, tallest = TALLEST_BAR): Markup[] {
  const heightOf = (amount: number): number =>
    amount && Math.max(SHORTEST_BAR, Math.round((amount / fullest) * tallest));
  return bars.flatMap((bar, index) => {
    const [good, bad] = [heightOf(bar.good), heightOf(bar.bad)];
    if (good + bad === 0) return [];
    const across = html`x="${percent((index + 0.08) / bars.length)}" width="${percent(0.84 / bars.length)}"`;
    return html`<g>
      <title>${bar.title}</title>
      <rect class="bar" ${across} y="${AXIS_Y - good}" height="${good}"/>
      <rect class="failed" ${across} y="${AXIS_Y - good - bad}" height="${bad}"/>
    </g>`;
  });
}

export function percent(share: number): string {
  return `${(share * 100).toFixed(2)}%`;
}

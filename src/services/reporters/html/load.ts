import {
  formatCount,
  formatLatency,
  formatShare,
  type Load,
  type LoadInterval,
  METRICS,
} from "../../../base/report/load.js";
import { formatDuration } from "../../../base/text/escape.js";
import { errorKindsText, errorsText, figureRows, loadSummary, operationTable } from "../common/load.js";
import { AXIS_Y, axisLine, type Mark, markerLines, percent, stackedBars } from "./chart.js";
import { type Content, html, type Markup } from "./markup.js";

const PLOT_HEIGHT = 130;
const TICK_SHARES = [0, 0.25, 0.5, 0.75, 1];
const LINES = ["maxMs", "p99Ms", "p50Ms"] as const;

function distributionChart(load: Load): Markup {
  const { histogram: bins, calls: total } = load;
  // Edges are rounded to the microsecond, and so may be equal.
  const low = bins[0]?.fromMs ?? 1;
  const span = Math.log((bins.at(-1)?.toMs ?? 1) / low) || 1;
  const markers = (["p50Ms", "p90Ms", "p99Ms"] as const).map((metric) => ({
    share: Math.log(load[metric] / low) / span,
    text: `${METRICS[metric]} ${formatLatency(load[metric])}`,
  }));
  const bars = bins.map(({ fromMs, toMs, calls }) => ({
    good: calls,
    bad: 0,
    title: `${formatLatency(fromMs)} to ${formatLatency(toMs)}: ${formatCount(calls)} (${formatShare(calls, total)})`,
  }));
  const ticks = TICK_SHARES.map((share) => ({ share, text: formatLatency(low * Math.exp(share * span)) }));
  return html`<div class="whole">
    <div class="label">Calls by latency, on a logarithmic scale</div>
    <svg class="chart" role="img" aria-label="Latency: ${markers.map(({ text }) => text).join(", ")}">
      ${axisLine(ticks)}${stackedBars(bars, Math.max(...bins.map(({ calls }) => calls)))}${markerLines(markers)}
    </svg>
  </div>`;
}

function throughputChart(load: Load): Markup {
  const bars = load.timeline.map((interval) => {
    const { throughput, errors, fromMs, toMs } = interval;
    const failed = errors > 0 ? `, ${formatCount(errors)} failed` : "";
    const title = `${stretchOf(interval)}: ${formatCount(throughput)}/s${failed}`;
    return { good: throughput, bad: (1000 * errors) / (toMs - fromMs), title };
  });
  const top = roundedUp(Math.max(...bars.map(({ good, bad }) => good + bad)));
  const levels = [0.5, 1].map((share) => ({ share, text: `${formatCount(share * top)}/s` }));
  return html`<div>
    <div class="label">Calls that ended each second${load.errors > 0 && html`<span class="key failed">failed</span>`}</div>
    <svg class="chart" role="img" aria-label="Throughput during the run">
      ${timeAxis(load)}${stackedBars(bars, top, PLOT_HEIGHT)}${levelLines(levels)}
    </svg>
  </div>`;
}

function latencyChart(load: Load): Markup {
  const { timeline } = load;
  const least = Math.min(...timeline.filter(({ calls }) => calls > 0).map(({ p50Ms }) => p50Ms));
  const low = Math.floor(Math.log10(least));
  const decades = Math.floor(Math.log10(load.maxMs)) + 1 - low;
  const levels = Array.from({ length: decades }, (_, step) => ({
    share: (step + 1) / decades,
    text: formatLatency(10 ** (low + step + 1)),
  }));
  const points = timeline.flatMap((interval, index) =>
    interval.calls > 0 ? { interval, index, x: percent((index + 0.5) / timeline.length) } : [],
  );
  const yOf = (timeMs: number): string => (AXIS_Y - (PLOT_HEIGHT * (Math.log10(timeMs) - low)) / decades).toFixed(1);
  const series = LINES.map((metric) => {
    const pieces = points.map(({ interval, index, x }, position) => {
      // Where no call ended, the line has a gap.
      const before = points[position - 1];
      const from = before?.index === index - 1 ? before : { interval, x };
      return html`<line x1="${from.x}" y1="${yOf(from.interval[metric])}" x2="${x}" y2="${yOf(interval[metric])}">
        <title>${stretchOf(interval)}: ${METRICS[metric]} ${formatLatency(interval[metric])}</title>
      </line>`;
    });
    return html`<g class="series ${METRICS[metric]}">${pieces}</g>`;
  });
  const keys = LINES.toReversed().map((metric) => html`<span class="key ${METRICS[metric]}">${METRICS[metric]}</span>`);
  return html`<div>
    <div class="label">Latency during the run${keys}</div>
    <svg class="chart" role="img" aria-label="Latency during the run">${timeAxis(load)}${series}${levelLines(levels)}</svg>
  </div>`;
}

function timeAxis({ durationMs }: Load): Markup {
  return axisLine(
    TICK_SHARES.map((share) => ({ share, text: share === 0 ? "0" : formatDuration(share * durationMs) })),
  );
}

/** Here a mark's share is of the height. */
function levelLines(levels: Mark[]): Markup[] {
  return levels.map(({ share, text }) => {
    const y = Math.round(AXIS_Y - share * PLOT_HEIGHT);
    return html`<line class="grid" x1="0" x2="100%" y1="${y}" y2="${y}"/><text class="scale" x="0" y="${y - 4}">${text}</text>`;
  });
}

function stretchOf({ fromMs, toMs }: LoadInterval): string {
  return `${formatDuration(fromMs)} to ${formatDuration(toMs)}`;
}

/** To one significant digit. */
function roundedUp(value: number): number {
  const unit = 10 ** Math.floor(Math.log10(value));
  return Math.ceil(value / unit) * unit;
}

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

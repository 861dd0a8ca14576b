import { isFailure, type TestResult } from "../../report/report.js";
import { plural } from "../../text/escape.js";
import { html, type Markup } from "./markup.js";
import { preciseDuration, statusMark } from "./parts.js";
import type { Anchors } from "./tests.js";

/** A logarithmic axis between two powers of ten, so that one timeout does not flatten every other test. */
interface Axis {
  low: number;
  high: number;
}

interface Marker {
  name: string;
  durationMs: number;
}

const SHORTEST_MS = 0.1;
const BINS = 48;
const SLOWEST_LISTED = 6;
// Pixels down the chart. Across it everything is in percent, so that its text keeps its size in a narrow window.
const BASELINE = 146;
const TALLEST_BAR = 96;
const SHORTEST_BAR = 3;
const LABEL_HEIGHT = 14;

export function latencySection(tests: readonly TestResult[], anchors: Anchors): Markup | undefined {
  const ran = tests.filter(hasLatency).sort((a, b) => a.durationMs - b.durationMs);
  if (ran.length === 0) return undefined;
  // By nearest rank, so that each figure is a time that was measured.
  const percentile = (share: number): number => ran[Math.max(0, Math.ceil(share * ran.length) - 1)]?.durationMs ?? 0;
  const markers = Object.entries({ p50: 0.5, p95: 0.95, max: 1 }).map(([name, share]) => ({
    name,
    durationMs: percentile(share),
  }));
  const low = Math.floor(magnitude(percentile(0)));
  const axis = { low, high: Math.floor(magnitude(percentile(1))) + 1 };
  const slowest = ran.slice(-SLOWEST_LISTED).reverse();
  return html`<div class="card latency">
    <div>
      <div class="label">${plural(ran.length, "test")} by duration, on a logarithmic scale</div>
      <svg class="chart" role="img" aria-label="Durations: ${markers.map(markerText).join(", ")}">
        ${ticks(axis)}${markerLines(markers, axis)}${bars(ran, axis)}
      </svg>
    </div>
    <div><div class="label">Slowest</div>${slowest.map((test) => slowRow(test, anchors))}</div>
  </div>`;
}

/** An error that took no time is a request that was never sent. */
function hasLatency({ status, problem, durationMs }: TestResult): boolean {
  return status !== "skipped" && !problem?.unreachable && !(status === "error" && durationMs === 0);
}

function slowRow(test: TestResult, anchors: Anchors): Markup {
  return html`<a class="row" href="#${anchors.get(test)}">
    ${statusMark(test.warning ? "warning" : test.status)}
    <span class="title">${test.testId}</span>
    <span class="time">${preciseDuration(test.durationMs)}</span>
  </a>`;
}

function ticks({ low, high }: Axis): Markup {
  const labels = Array.from({ length: high - low + 1 }, (_, step) => {
    const x = percent(step / (high - low));
    const anchor = (step === 0 && "start") || (step === high - low && "end") || "middle";
    return html`
      <line class="axis" x1="${x}" x2="${x}" y1="${BASELINE}" y2="${BASELINE + 4}"/>
      <text x="${x}" y="${BASELINE + 18}" text-anchor="${anchor}">${preciseDuration(10 ** (low + step))}</text>`;
  });
  return html`<line class="axis" x1="0" x2="100%" y1="${BASELINE}" y2="${BASELINE}"/>${labels}`;
}

function bars(tests: readonly TestResult[], axis: Axis): Markup[] {
  const bins = Array.from({ length: BINS }, (): TestResult[] => []);
  for (const test of tests) bins[Math.min(BINS - 1, Math.floor(position(test.durationMs, axis) * BINS))]?.push(test);
  const fullest = Math.max(...bins.map(({ length }) => length));
  const heightOf = (count: number): number =>
    count && Math.max(SHORTEST_BAR, Math.round((count / fullest) * TALLEST_BAR));
  return bins.flatMap((bin, index) => {
    if (bin.length === 0) return [];
    const failures = bin.filter(isFailure).length;
    const [bad, good] = [heightOf(failures), heightOf(bin.length - failures)];
    const across = html`x="${percent((index + 0.08) / BINS)}" width="${percent(0.84 / BINS)}"`;
    const range = new Set([bin[0], bin.at(-1)].map((test) => preciseDuration(test?.durationMs ?? 0)));
    const failed = failures > 0 && `, ${failures} did not pass`;
    return html`<g>
      <title>${plural(bin.length, "test")}, ${[...range].join(" to ")}${failed}</title>
      <rect class="bar" ${across} y="${BASELINE - good}" height="${good}"/>
      <rect class="failed" ${across} y="${BASELINE - good - bad}" height="${bad}"/>
    </g>`;
  });
}

/** Each label has a row to itself, because the three may fall on the same spot. */
function markerLines(markers: Marker[], axis: Axis): Markup {
  const drawn = markers.map((marker, row) => {
    const share = position(marker.durationMs, axis);
    const [x, top] = [percent(share), row * LABEL_HEIGHT];
    const side = share > 0.5 ? html`dx="-5" text-anchor="end"` : html`dx="5"`;
    return {
      line: html`<line class="marker" x1="${x}" x2="${x}" y1="${top + 2}" y2="${BASELINE}"/>`,
      label: html`<text class="figure" x="${x}" y="${top + 11}" ${side}>${markerText(marker)}</text>`,
    };
  });
  return html`${drawn.map(({ line }) => line)}${drawn.map(({ label }) => label)}`;
}

function markerText({ name, durationMs }: Marker): string {
  return `${name} ${preciseDuration(durationMs)}`;
}

function magnitude(durationMs: number): number {
  return Math.log10(Math.max(SHORTEST_MS, durationMs));
}

function position(durationMs: number, { low, high }: Axis): number {
  return (magnitude(durationMs) - low) / (high - low);
}

function percent(share: number): string {
  return `${(share * 100).toFixed(2)}%`;
}

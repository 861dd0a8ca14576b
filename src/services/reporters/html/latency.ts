import { isFailure, type TestResult } from "../../../base/report/report.js";
import { plural } from "../../../base/text/escape.js";
import { axisLine, type Bar, type Mark, markerLines, stackedBars } from "./chart.js";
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
  const marks = markers.map((marker) => ({ share: position(marker.durationMs, axis), text: markerText(marker) }));
  const slowest = ran.slice(-SLOWEST_LISTED).reverse();
  return html`<div class="card latency">
    <div>
      <div class="label">${plural(ran.length, "test")} by duration, on a logarithmic scale</div>
      <svg class="chart" role="img" aria-label="Durations: ${markers.map(markerText).join(", ")}">
        ${axisLine(ticks(axis))}${markerLines(marks)}${bars(ran, axis)}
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

function ticks({ low, high }: Axis): Mark[] {
  return Array.from({ length: high - low + 1 }, (_, step) => ({
    share: step / (high - low),
    text: preciseDuration(10 ** (low + step)),
  }));
}

function bars(tests: readonly TestResult[], axis: Axis): Markup[] {
  const bins = Array.from({ length: BINS }, (): TestResult[] => []);
  for (const test of tests) bins[Math.min(BINS - 1, Math.floor(position(test.durationMs, axis) * BINS))]?.push(test);
  const barOf = (bin: TestResult[]): Bar => {
    const bad = bin.filter(isFailure).length;
    const range = new Set([bin[0], bin.at(-1)].map((test) => preciseDuration(test?.durationMs ?? 0)));
    const failed = bad > 0 ? `, ${bad} did not pass` : "";
    return { good: bin.length - bad, bad, title: `${plural(bin.length, "test")}, ${[...range].join(" to ")}${failed}` };
  };
  return stackedBars(bins.map(barOf), Math.max(...bins.map(({ length }) => length)));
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

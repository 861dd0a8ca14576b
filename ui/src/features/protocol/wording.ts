import { formatDuration, visible } from "../../../../src/base/text/escape.js";
import { hasFailed, type RowSummary } from "../../../../src/faces/web/traffic/summary.js";
import type { Tone } from "../../kit/marks.js";
import type { Text } from "../../text/index.js";

const ARROWS = { view: "→ ", host: "← ", none: "" };

export function titleOf({ kind, viewFrom, name = "" }: RowSummary, { protocol: { kinds } }: Text): string {
  if (kind === "open") return name === "stdio" ? kinds.started : name;
  if (kind === "view") return `view ${ARROWS[viewFrom ?? "none"]}${visible(name)}`;
  if (kind === "oauth") return `OAuth ${visible(name)}`;
  if (kind === "stderr" || kind === "sse") return kind;
  if (kind === "exit" || kind === "response") return kinds[kind];
  return visible(name) || (kind === "stray" ? kinds.stray : '""');
}

export function statusOf(row: RowSummary, { protocol }: Text): string {
  const { kind, status, code } = row;
  const breach = breachOf(row);
  if (breach) return protocol.breaches[breach];
  if (!status) return "";
  if (kind === "exit") return typeof code === "number" ? protocol.exitCode(code) : visible(code ?? "");
  if (code === undefined) return protocol.statuses[status];
  return status === "error" ? `${protocol.statuses.error} ${code}` : `HTTP ${code}`;
}

export function toneOf(row: RowSummary): Tone {
  const { status } = row;
  if (hasFailed(row)) return status === "toolError" ? "warning" : "error";
  if (status === "pending" || status === "open" || status === "inputRequired") return "note";
  return breachOf(row) ?? (status === "ok" ? "good" : "neutral");
}

/** An answer that breaks a wire rule is not called OK. */
function breachOf({ status = "ok", level }: RowSummary): "error" | "warning" | undefined {
  return status === "ok" && level !== "note" ? level : undefined;
}

/** Most local calls take less than a few milliseconds, so those keep a decimal. */
export function formatTime(milliseconds: number): string {
  return milliseconds < 10 ? `${milliseconds.toFixed(1)} ms` : formatDuration(milliseconds);
}

export function formatBytes(bytes: number): string {
  if (bytes < 1000) return `${bytes} B`;
  return bytes < 999_950 ? `${(bytes / 1000).toFixed(1)} kB` : `${(bytes / 1e6).toFixed(1)} MB`;
}

/** The time of day where the browser is, as in 09:30:00.125. */
export function formatClock(epochMs: number): string {
  const date = new Date(epochMs);
  if (Number.isNaN(date.getTime())) return "";
  return `${date.toTimeString().slice(0, 8)}.${String(date.getMilliseconds()).padStart(3, "0")}`;
}

import { stringifyJson } from "../../base/json/codec.js";
import { stored } from "../../base/secrets/boundary.js";
import { MASK, type Redactor } from "../../base/secrets/redact.js";
import { isSecretVariable, isSetting } from "../../base/secrets/secret-names.js";
import { DEFAULT_LIMITS } from "../../base/util/limits.js";
import { VERSION } from "../../base/util/version.js";
import { isHttpTarget, type Target } from "../target/target.js";
import { type Frame, readFrame, type TraceEvent, type TrafficEntry } from "./events.js";

export const TRACE_FORMAT = "mcp-workbench-trace";
export const TRACE_VERSION = 1;

export interface TraceHeader {
  /** As in `2026-08-01T09:30:00.000Z`. */
  startedAt: string;
  /** Our own version, unless another is given. */
  writtenBy?: string;
}

/** A whole trace, a line at a time, each with its newline. See docs/recording.md. */
export function* traceLines(header: TraceHeader, events: Iterable<TraceEvent>, redactor: Redactor): Generator<string> {
  yield headerLine(header);
  for (const event of events) yield eventLine(event, event.connection, event.at, redactor);
}

export function headerLine({ startedAt, writtenBy = VERSION }: TraceHeader): string {
  return `${stringifyJson({ kind: "header", format: TRACE_FORMAT, version: TRACE_VERSION, writtenBy, startedAt })}\n`;
}

export function eventLine(
  entry: TrafficEntry,
  connection: number,
  exactTimeMs: number,
  redactor: Redactor,
  maxNesting = DEFAULT_LIMITS.nesting,
): string {
  const { kind, seq } = entry;
  const timeMs = Math.round(exactTimeMs * 1000) / 1000;
  if (kind !== "frame") return `${stringifyJson({ kind, connection, seq, timeMs, ...eventFields(entry, redactor) })}\n`;
  const { from, exchange, eventId, invalidUtf8, cut, unterminated } = entry;
  // Written out in full: spreading an object here took longer than all the rest of recording a frame.
  const stamp = { kind, connection, seq, timeMs, from, exchange, eventId, invalidUtf8, cut, unterminated };
  const fields = JSON.stringify(stamp).slice(0, -1);
  const message = readFrame(entry, maxNesting);
  if (message instanceof Error) return `${fields},"text":${JSON.stringify(stored(entry.text, redactor))}}\n`;
  const masked = stored(message, redactor);
  // The sender's own spelling is kept where nothing is masked: `0.0` for an id is worth seeing.
  const json = masked === message ? entry.text.trim().replace(/[\r\n]+/g, " ") : stringifyJson(masked);
  return `${fields},"message":${json}}\n`;
}

function eventFields({ at: _at, line: _line, ...event }: Exclude<TrafficEntry, Frame>, redactor: Redactor): object {
  if (event.kind === "open") return stored({ ...event, target: maskTarget(event.target, redactor) }, redactor);
  return stored("headers" in event ? { ...event, headers: maskByName(event.headers, redactor) } : event, redactor);
}

function maskTarget(target: Target, redactor: Redactor): Target {
  const mask = (values: Record<string, string> = {}): Record<string, string> =>
    Object.fromEntries(maskByName(Object.entries(values), redactor));
  const masked = target.command === undefined ? target : { ...target, env: mask(target.env) };
  return isHttpTarget(masked) ? { ...masked, headers: mask(masked.headers) } : masked;
}

function maskByName(pairs: [string, string][], redactor: Redactor): [string, string][] {
  return pairs.map(([name, value]) => [
    name,
    redactor.masks && isSecretVariable(name) && !isSetting(value) ? MASK : value,
  ]);
}

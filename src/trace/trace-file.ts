import { closeSync, mkdirSync, openSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { fileProblem } from "../files/file-problem.js";
import { stringifyJson } from "../json/codec.js";
import type { Problem } from "../report/problem.js";
import { MASK, type Redactor } from "../text/redact.js";
import { isSecretVariable, isSetting } from "../text/secret-names.js";
import { VERSION } from "../version.js";
import { type Frame, readFrame, type TrafficEntry } from "./events.js";
import { isHttpTarget, type Target } from "./target.js";
import type { TrafficLog } from "./traffic-log.js";

export const TRACE_FORMAT = "mcp-workbench-trace";
export const TRACE_VERSION = 1;

/** Writes traffic as redacted NDJSON while it happens, so that a killed run leaves a readable file. See docs/traces.md. */
export class TraceFile {
  readonly #startedAt = performance.now();
  #descriptor: number | undefined;
  #connections = 0;
  #failure: Problem | undefined;

  constructor(readonly file: string) {
    try {
      mkdirSync(dirname(file), { recursive: true });
      this.#descriptor = openSync(file, "w", 0o600);
    } catch (error) {
      throw fileProblem("write", file, error);
    }
    const header = { kind: "header", format: TRACE_FORMAT, version: TRACE_VERSION, writtenBy: VERSION };
    this.#write(stringifyJson({ ...header, startedAt: new Date().toISOString() }));
  }

  follow(log: TrafficLog): void {
    const connection = ++this.#connections;
    log.listen((entry) => {
      const timeMs = Math.round((entry.at - this.#startedAt) * 1000) / 1000;
      const stamp = { kind: entry.kind, connection, seq: entry.seq, timeMs };
      this.#write(
        entry.kind === "frame"
          ? frameLine(stamp, entry, log)
          : stringifyJson({ ...stamp, ...eventFields(entry, log.redactor) }),
      );
    });
  }

  /** Throws if a write failed. That is held back until now, so that a full disk does not break the conversation. */
  close(): void {
    if (this.#descriptor !== undefined) closeSync(this.#descriptor);
    this.#descriptor = undefined;
    if (this.#failure) throw this.#failure;
  }

  #write(line: string): void {
    if (this.#descriptor === undefined || this.#failure) return;
    try {
      writeFileSync(this.#descriptor, `${line}\n`);
    } catch (error) {
      this.#failure = fileProblem("write", this.file, error);
    }
  }
}

function frameLine(stamp: object, frame: Frame, { limits, redactor }: TrafficLog): string {
  const { from, exchange, eventId, invalidUtf8 } = frame;
  const fields = { ...stamp, from, exchange, eventId, invalidUtf8 };
  const message = readFrame(frame, limits.nesting);
  if (message instanceof Error) return stringifyJson({ ...fields, text: redactor.text(frame.text) });
  const masked = redactor.json(message);
  // The server's own spelling is kept where nothing is masked: `0.0` for an id is worth seeing.
  const json = masked === message ? frame.text.trim().replace(/[\r\n]+/g, " ") : stringifyJson(masked);
  return `${stringifyJson(fields).slice(0, -1)},"message":${json}}`;
}

function eventFields({ at: _, ...event }: Exclude<TrafficEntry, Frame>, redactor: Redactor): object {
  if (event.kind === "open") return redactor.data({ ...event, target: maskTarget(event.target, redactor) });
  if (!("headers" in event)) return redactor.data(event);
  return redactor.data({ ...event, headers: maskByName(event.headers, redactor) });
}

function maskTarget(target: Target, redactor: Redactor): Target {
  const mask = (values: Record<string, string> = {}): Record<string, string> =>
    Object.fromEntries(maskByName(Object.entries(values), redactor));
  return isHttpTarget(target) ? { ...target, headers: mask(target.headers) } : { ...target, env: mask(target.env) };
}

function maskByName(pairs: [string, string][], redactor: Redactor): [string, string][] {
  return pairs.map(([name, value]) => [
    name,
    redactor.masks && isSecretVariable(name) && !isSetting(value) ? MASK : value,
  ]);
}

import { closeSync, mkdirSync, openSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { fileProblem } from "../files/file-problem.js";
import type { Problem } from "../report/problem.js";
import { eventLine, headerLine } from "./trace-lines.js";
import type { TrafficLog } from "./traffic-log.js";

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
    this.#write(headerLine({ startedAt: new Date().toISOString() }));
  }

  follow(log: TrafficLog): void {
    const connection = ++this.#connections;
    log.listen((entry) => {
      this.#write(eventLine(entry, connection, entry.at - this.#startedAt, log.redactor, log.limits.nesting));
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
      writeFileSync(this.#descriptor, line);
    } catch (error) {
      this.#failure = fileProblem("write", this.file, error);
    }
  }
}

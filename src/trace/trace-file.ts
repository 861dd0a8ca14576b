import { closeSync, mkdirSync, openSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname, extname } from "node:path";
import { fileProblem } from "../files/file-problem.js";
import type { Problem } from "../report/problem.js";
import { eventLine, headerLine } from "./trace-lines.js";
import type { TrafficLog } from "./traffic-log.js";

export interface TraceFileOptions {
  /** If the file exists, takes the first free name of `trace.2.ndjson`, `trace.3.ndjson` and so on. */
  keepsExisting?: boolean;
  /** Told at once when writing fails, in place of `close` throwing. A disk too full to make the file counts too. */
  onFailure?: (problem: Problem) => void;
}

/** Writes traffic as redacted NDJSON while it happens, so that a killed run leaves a readable file. See docs/traces.md. */
export class TraceFile {
  readonly #startedAt = performance.now();
  #descriptor: number | undefined;
  #connections = 0;
  #isNew = false;
  #failure: Problem | undefined;
  #batch: string | undefined;

  constructor(
    public file: string,
    private readonly options: TraceFileOptions = {},
  ) {
    try {
      mkdirSync(dirname(file), { recursive: true });
      // A device or a pipe holds nothing that could be lost.
      const isSpecial = statSync(file, { throwIfNoEntry: false })?.isFile() === false;
      this.#descriptor = options.keepsExisting && !isSpecial ? this.#openNew() : openSync(file, "w", 0o600);
    } catch (error) {
      const isFull = /^E(?:NOSPC|DQUOT)$/.test((error as NodeJS.ErrnoException).code ?? "");
      if (!isFull || !options.onFailure) throw fileProblem("write", file, error);
      this.#fail(error);
    }
    this.#write(headerLine({ startedAt: new Date().toISOString() }));
  }

  follow(log: TrafficLog): void {
    const connection = ++this.#connections;
    log.listen((entry) => {
      this.#write(eventLine(entry, connection, entry.at - this.#startedAt, log.redactor, log.limits.nesting));
    });
  }

  /** Writes the lines that `work` gives rise to in one step. */
  asBatch(work: () => void): void {
    this.#batch = "";
    try {
      work();
    } finally {
      const lines = this.#batch;
      this.#batch = undefined;
      if (lines) this.#write(lines);
    }
  }

  /** Throws if a write failed. That is held back until now, so that a full disk does not break the conversation. */
  close(): void {
    if (this.#descriptor !== undefined) closeSync(this.#descriptor);
    this.#descriptor = undefined;
    if (this.#failure && !this.options.onFailure) throw this.#failure;
  }

  /** Removes a file that we made and that got no traffic. */
  discardIfUnused(): void {
    if (this.#isNew && this.#connections === 0) rmSync(this.file, { force: true });
  }

  /** Only opening tells whether a name is free: a host may start two recorders at once. */
  #openNew(): number {
    const extension = extname(this.file);
    const stem = this.file.slice(0, this.file.length - extension.length);
    for (let number = 2; ; number++) {
      try {
        const descriptor = openSync(this.file, "wx", 0o600);
        this.#isNew = true;
        return descriptor;
      } catch (error) {
        if ((error as NodeJS.ErrnoException).code !== "EEXIST") throw error;
        this.file = `${stem}.${number}${extension}`;
      }
    }
  }

  #write(line: string): void {
    if (this.#descriptor === undefined || this.#failure) return;
    try {
      if (this.#batch === undefined) writeFileSync(this.#descriptor, line);
      else this.#batch += line;
    } catch (error) {
      this.#fail(error);
    }
  }

  #fail(error: unknown): void {
    this.#failure = fileProblem("write", this.file, error);
    this.options.onFailure?.(this.#failure);
  }
}

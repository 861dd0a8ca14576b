import { closeSync, existsSync, fstatSync, openSync, readSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { dirname, extname } from "node:path";
import { fileProblem } from "../../base/files/file-problem.js";
import { isStream, kindOf, realPath, redirectedTo } from "../../base/files/paths.js";
import { retryWhileLocked } from "../../base/files/write/while-locked.js";
import { draftOf, makeFolder } from "../../base/files/write/write-atomic.js";
import type { Problem } from "../../base/report/problem.js";
import { eventLine, headerLine } from "./trace-lines.js";
import type { TrafficLog } from "./traffic-log.js";

export interface TraceFileOptions {
  /** If the file exists, takes the first free name of `trace.2.ndjson`, `trace.3.ndjson` and so on. */
  keepsExisting?: boolean;
  /** Called at once when writing fails, instead of `close` throwing. This includes a disk too full to create the file. */
  onFailure?: (problem: Problem) => void;
}

/** Writes traffic as redacted NDJSON while it happens, so that a killed run leaves a readable file. See docs/recording.md. */
export class TraceFile {
  readonly #startedAt = performance.now();
  readonly #header = headerLine({ startedAt: new Date().toISOString() });
  #isWaiting = false;
  #descriptor: number | undefined;
  #connections = 0;
  #isNew = false;
  #failure: Problem | undefined;

  constructor(
    public file: string,
    private readonly options: TraceFileOptions = {},
  ) {
    try {
      // An earlier trace is kept until there is traffic, since the command may still fail before that.
      this.#isWaiting = !options.keepsExisting && existsSync(file) && !isStream(file);
      if (!this.#isWaiting) this.#open();
    } catch (error) {
      const isFull = /^E(?:NOSPC|DQUOT)$/.test((error as NodeJS.ErrnoException).code ?? "");
      if (!isFull || !options.onFailure) throw fileProblem("write", file, error);
      this.#fail(error);
    }
  }

  follow(log: TrafficLog): void {
    try {
      if (this.#isWaiting) this.#open();
    } catch (error) {
      this.#fail(error);
    }
    const connection = ++this.#connections;
    log.listen((entry) => {
      this.#write(eventLine(entry, connection, entry.at - this.#startedAt, log.redactor, log.limits.nesting));
    });
  }

  /** Throws if a write failed. That is held back until now, so that a full disk does not break the conversation. */
  close(): void {
    const descriptor = this.#descriptor;
    this.#descriptor = undefined;
    this.#isWaiting = false;
    try {
      if (descriptor !== undefined && !isStream(this.file)) this.#rescue(descriptor);
      if (descriptor !== undefined && descriptor !== redirectedTo(this.file)) closeSync(descriptor);
    } catch (error) {
      this.#fail(error);
    }
    if (this.#failure && !this.options.onFailure) throw this.#failure;
  }

  /** Removes a file that we made and that got no traffic. */
  discardIfUnused(): void {
    if (this.#isNew && this.#connections === 0) rmSync(this.file, { force: true });
  }

  #open(): void {
    this.#isWaiting = false;
    if (isStream(this.file)) {
      this.#descriptor = redirectedTo(this.file) ?? openSync(this.file, "w");
    } else {
      const path = realPath(this.file);
      if (kindOf(path) === "folder") throw Object.assign(new Error(path), { code: "EISDIR" });
      makeFolder(dirname(path));
      this.#descriptor = this.options.keepsExisting ? this.#openNew() : openInPlaceOf(path);
    }
    this.#write(this.#header);
  }

  /** If another writer has taken the name, copies what we wrote to the next free name, and updates `file`. */
  #rescue(descriptor: number): void {
    if (fstatSync(descriptor).nlink > 0 || !existsSync(this.file)) return;
    const copy = this.#openNew();
    const chunk = Buffer.alloc(1024 * 1024);
    for (let at = 0, length = 1; length > 0; at += length) {
      length = readSync(descriptor, chunk, 0, chunk.length, at);
      writeFileSync(copy, chunk.subarray(0, length));
    }
    closeSync(copy);
  }

  /** Only opening tells whether a name is free: a host may start two recorders at once. */
  #openNew(): number {
    const extension = extname(this.file);
    const stem = this.file.slice(0, this.file.length - extension.length);
    for (let number = 2; ; number++) {
      try {
        const descriptor = openSync(this.file, "wx+", 0o600);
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
      writeFileSync(this.#descriptor, line);
    } catch (error) {
      this.#fail(error);
    }
  }

  #fail(error: unknown): void {
    this.#failure = fileProblem("write", this.file, error);
    this.options.onFailure?.(this.#failure);
  }
}

/** Creates a new file under the old name. Truncating it would mix our lines with another writer's. */
function openInPlaceOf(path: string): number {
  const draft = draftOf(path);
  rmSync(draft, { force: true });
  const descriptor = openSync(draft, "wx+", 0o600);
  try {
    retryWhileLocked(() => renameSync(draft, path));
    return descriptor;
  } catch (error) {
    closeSync(descriptor);
    rmSync(draft, { force: true });
    throw error;
  }
}

import { type FileHandle, open } from "node:fs/promises";
import { setTimeout as sleep } from "node:timers/promises";
import { fileProblem } from "../../base/files/file-problem.js";
import { tryParseJson } from "../../base/json/codec.js";
import { textAt, valueAt } from "../../base/json/value.js";
import { raiseHint } from "../../base/report/advice.js";
import { Problem } from "../../base/report/problem.js";
import { DEFAULT_LIMITS, type Limits } from "../../base/util/limits.js";
import type { TraceEvent } from "./events.js";
import { LineSplitter } from "./line-splitter.js";
import { LineFault, parseEvent } from "./parse-line.js";
import { TRACE_FORMAT, TRACE_VERSION, type TraceHeader } from "./trace-lines.js";

export type { TraceEvent } from "./events.js";
export { type TraceHeader, traceLines } from "./trace-lines.js";

const CHUNK_BYTES = 64 * 1024;
const LONGEST_HEADER = 64 * 1024;
// JSON spells a control character in six bytes.
const MOST_BYTES_PER_BYTE = 6;
const POLL_MS = 100;
const HOW_TO_MAKE = "A trace is written by mcp-workbench record, or by any command with --trace-file.";

export interface ReadOptions {
  limits?: Partial<Limits>;
  /** Ends the reading early, without an error. */
  signal?: AbortSignal;
  /** At the end of the file, waits for more until `signal` fires. */
  follow?: boolean;
}

/** Turns the bytes of a trace into events, however they are divided. It throws a Problem for what is not a trace. */
export class TraceDecoder {
  /** Known once the first line has come. */
  header: TraceHeader | undefined;
  /** The number of the last line, if `end` found only a part of it. */
  cutLine: number | undefined;
  readonly #events: TraceEvent[] = [];
  readonly #limits: Limits;
  readonly #lines: LineSplitter;
  #line = 0;

  /** `name` is what errors call the trace. */
  constructor(
    readonly name: string,
    limits?: Partial<Limits>,
  ) {
    this.#limits = { ...DEFAULT_LIMITS, ...limits };
    const longest = LONGEST_HEADER + MOST_BYTES_PER_BYTE * this.#limits.frameBytes;
    this.#lines = new LineSplitter(longest, (line, isWhole) => this.#onLine(line, isWhole));
  }

  /** The events whose lines this chunk completes. The chunk must not be written to afterwards. */
  push(chunk: Buffer): TraceEvent[] {
    this.#lines.push(chunk);
    if (!this.header && this.#lines.unfinishedBytes > LONGEST_HEADER) throw this.#noTrace(this.#lines.unfinished);
    return this.#events.splice(0);
  }

  /** The event on a last line that has no newline. A part of a line, which a killed writer leaves, is dropped. */
  end(): TraceEvent[] {
    const isCut = this.header && this.#lines.unfinishedBytes > 0 && !isJson(this.#lines.unfinished);
    if (isCut) this.cutLine = this.#line + 1;
    else this.#lines.flush();
    if (!this.header) throw this.#problem("is empty", HOW_TO_MAKE);
    return this.#events.splice(0);
  }

  /** After a Problem: the events that were decoded before the damage but not yet returned. */
  salvage(): TraceEvent[] {
    return this.#events.splice(0);
  }

  #onLine(bytes: Buffer, isWhole: boolean): void {
    this.#line++;
    if (!isWhole) throw this.#problem(`is too long on line ${this.#line}`, raiseHint("frameBytes"));
    // This also takes away a byte order mark.
    const line = bytes.toString().trim();
    if (line === "") return;
    if (!this.header) return void this.#readHeader(line, bytes);
    try {
      const event = parseEvent(line, this.#limits.nesting);
      if (event) this.#events.push(Object.assign(event, { line: this.#line }));
    } catch (error) {
      if (!(error instanceof LineFault)) throw error;
      throw this.#problem(`is damaged: line ${this.#line} ${error.message}`, "Mend that line, or delete it.");
    }
  }

  #readHeader(line: string, bytes: Buffer): void {
    const header = tryParseJson(line);
    if (textAt(header, "format") !== TRACE_FORMAT) throw this.#noTrace(bytes);
    const version = valueAt(header, "version");
    const startedAt = textAt(header, "startedAt");
    if (typeof version === "number" && version > TRACE_VERSION) {
      const why = `is a trace of version ${version}, and this MCP Workbench reads up to version ${TRACE_VERSION}`;
      throw this.#problem(why, "Update MCP Workbench.");
    }
    if (version !== TRACE_VERSION || startedAt === undefined) {
      throw this.#problem(`is damaged: its header has no valid "${startedAt === undefined ? "startedAt" : "version"}"`);
    }
    this.header = { startedAt, writtenBy: textAt(header, "writtenBy") };
  }

  #noTrace(start: Buffer): Problem {
    const mark = start.toString("hex", 0, 2);
    if (mark === "1f8b") return this.#problem("is compressed", "Unpack it first, with gunzip.");
    if (/^(?:fffe|feff|7b00|007b)$/.test(mark)) return this.#problem("is in UTF-16", "Save it as UTF-8.");
    return this.#problem("is not a trace: its first line is not a trace's header", HOW_TO_MAKE);
  }

  #problem(what: string, help?: string): Problem {
    return new Problem({ code: "file", message: `${this.name} ${what}.`, help });
  }
}

/** A trace file, read in bounded memory. Iterating gives the events in batches, as they come off the disk. */
export class TraceReader extends TraceDecoder {
  constructor(
    file: string,
    private readonly options: ReadOptions = {},
  ) {
    super(file, options.limits);
  }

  /** In follow mode, an empty batch says that the reader has caught up with the writer. */
  async *[Symbol.asyncIterator](): AsyncGenerator<TraceEvent[]> {
    const { signal, follow } = this.options;
    const handle = await open(this.name).catch((error: unknown) => this.#cannotRead(error));
    try {
      let position = 0;
      let hasCaughtUp = false;
      while (!signal?.aborted) {
        const chunk = await this.#nextChunk(handle);
        position += chunk.length;
        if (chunk.length > 0) {
          hasCaughtUp = false;
          const events = this.push(chunk);
          if (events.length > 0) yield events;
        } else if (follow) {
          if (!hasCaughtUp) yield [];
          hasCaughtUp = true;
          await this.#waitForMore(handle, position);
        } else {
          const events = this.end();
          if (events.length > 0) yield events;
          return;
        }
      }
    } finally {
      await handle.close();
    }
  }

  async #nextChunk(handle: FileHandle): Promise<Buffer> {
    const buffer = Buffer.allocUnsafe(CHUNK_BYTES);
    const { bytesRead } = await handle.read(buffer).catch((error: unknown) => this.#cannotRead(error));
    return buffer.subarray(0, bytesRead);
  }

  /** Polls, since change events are not delivered on network and container mounts. */
  async #waitForMore(handle: FileHandle, position: number): Promise<void> {
    await sleep(POLL_MS, undefined, { signal: this.options.signal }).catch(() => {});
    const status = await handle.stat();
    if (!status.isFile() || status.size >= position) return;
    throw new Problem({ code: "file", message: `${this.name} was started afresh.`, help: "Open it again." });
  }

  #cannotRead(error: unknown): never {
    throw fileProblem("read", this.name, error);
  }
}

function isJson(bytes: Buffer): boolean {
  try {
    JSON.parse(bytes.toString());
    return true;
  } catch {
    return false;
  }
}

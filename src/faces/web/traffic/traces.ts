import { randomUUID } from "node:crypto";
import { statSync } from "node:fs";
import { Problem, problemOf, usageProblem } from "../../../base/report/problem.js";
import { CLIENT_CHECKS } from "../../../wire/protocol/watch-trace.js";
import type { Recording } from "../../../wire/protocol/wire-rules/judge.js";
import { TraceDecoder, type TraceEvent, TraceReader } from "../../../wire/trace/read-trace.js";
import type { Project } from "../project.js";
import { RowBuilder } from "./row-builder.js";
import type { RowStore } from "./row-store.js";
import { type TraceState, UPLOAD_PREFIX } from "./summary.js";

/** A finding needs no place in the file, since it is shown on its row. */
const RECORDING: Recording = { checks: CLIENT_CHECKS, locate: () => undefined };
const MOST_UPLOADS = 3;
const MOST_OPEN_CONNECTIONS = 1000;

/** A trace that is being read into a RowStore. */
class TraceImport {
  readonly state: TraceState;
  readonly #rowBuilders = new Map<number, RowBuilder>();

  constructor(
    readonly rowStore: RowStore,
    readonly decoder: TraceDecoder,
    name: string,
  ) {
    this.state = { name, phase: "reading" };
    rowStore.state.trace = this.state;
  }

  take(events: TraceEvent[]): void {
    const { rowStore } = this;
    rowStore.state.startedAt = Date.parse(this.decoder.header?.startedAt ?? "") || 0;
    for (const event of events) {
      const rowBuilder = this.#rowBuilderOf(event.connection);
      rowBuilder.see(event);
      if (event.kind === "frame" && !rowBuilder.isJudging) this.state.hasUnjudged = true;
    }
  }

  become(change: Partial<TraceState>): void {
    Object.assign(this.state, change);
    this.rowStore.changed();
  }

  async end(): Promise<void> {
    for (const rowBuilder of this.#rowBuilders.values()) await rowBuilder.end();
    this.become({ phase: "ended", cutLine: this.decoder.cutLine });
  }

  #rowBuilderOf(connection: number): RowBuilder {
    const all = this.#rowBuilders;
    const rowBuilder = all.get(connection) ?? new RowBuilder(this.rowStore, connection, RECORDING);
    // Keep the map ordered by last activity.
    all.delete(connection);
    all.set(connection, rowBuilder);
    if (all.size > MOST_OPEN_CONNECTIONS) all.delete(all.keys().next().value as number);
    return rowBuilder;
  }
}

interface OpenFile {
  reading: TraceImport;
  users: number;
  stop: AbortController;
}

/** The open traces: project files while someone is viewing them, and the latest uploads. */
export class Traces {
  readonly #files = new Map<string, OpenFile>();
  readonly #uploads = new Map<string, TraceImport>();

  constructor(
    private readonly project: Project,
    private readonly newRowStore: () => RowStore,
  ) {}

  /** Runs `work` with a trace's rows. A file is read, and followed as it grows, while any such work runs. */
  async using<T>(trace: string, work: (rowStore: RowStore) => T | Promise<T>): Promise<T> {
    if (trace.startsWith(UPLOAD_PREFIX)) return work(this.#upload(trace).rowStore);
    const file = this.project.resolve(trace);
    const open = this.#files.get(file) ?? this.#open(file);
    open.users++;
    try {
      return await work(open.reading.rowStore);
    } finally {
      if (--open.users === 0) this.#close(file, open);
    }
  }

  /** The next viewer reads the file from the start, even if others still have it open. */
  forget(trace: string): void {
    this.#files.delete(this.project.resolve(trace));
  }

  /** Returns the name under which the trace's parts are to be sent, and under which it can be opened. */
  beginUpload(name: string): string {
    const [trace, rowStore] = [`${UPLOAD_PREFIX}${randomUUID().slice(0, 8)}`, this.newRowStore()];
    this.#uploads.set(trace, new TraceImport(rowStore, new TraceDecoder(name, rowStore.limits), name));
    for (const old of [...this.#uploads.keys()].slice(0, -MOST_UPLOADS)) this.#uploads.delete(old);
    return trace;
  }

  /** Returns whether more is wanted. Throws if it is not a trace at all, and keeps what came before any damage. */
  async continueUpload(trace: string, bytes: Buffer, isLast: boolean): Promise<boolean> {
    const reading = this.#upload(trace);
    try {
      reading.take(reading.decoder.push(bytes));
      if (!isLast) return true;
      reading.take(reading.decoder.end());
      await reading.end();
    } catch (error) {
      if (!reading.decoder.header) {
        this.#uploads.delete(trace);
        throw error;
      }
      fail(reading, error);
    }
    return false;
  }

  #upload(trace: string): TraceImport {
    const reading = this.#uploads.get(trace);
    if (reading) return reading;
    throw usageProblem(
      "That trace came from a browser, and is no longer held.",
      `Choose the file again. Only the last ${MOST_UPLOADS} are kept, and only while mcp-workbench ui runs.`,
    );
  }

  #open(file: string): OpenFile {
    const name = this.project.nameOf(file);
    // Opening a pipe would wait for its writer, and take what is meant for another reader.
    if (statSync(file, { throwIfNoEntry: false })?.isFile() === false) {
      throw new Problem({ code: "file", message: `${name || "."} is not a file.` });
    }
    const [rowStore, stop] = [this.newRowStore(), new AbortController()];
    const reader = new TraceReader(file, { follow: true, signal: stop.signal, limits: rowStore.limits });
    const open = { reading: new TraceImport(rowStore, reader, name), users: 0, stop };
    this.#files.set(file, open);
    follow(reader, open.reading).catch((error: unknown) => fail(open.reading, error));
    return open;
  }

  #close(file: string, open: OpenFile): void {
    open.stop.abort();
    if (this.#files.get(file) === open) this.#files.delete(file);
  }
}

async function follow(reader: TraceReader, reading: TraceImport): Promise<void> {
  for await (const events of reader) {
    reading.take(events);
    if (events.length === 0) reading.become({ phase: reader.header ? "following" : "waiting" });
  }
}

function fail(reading: TraceImport, error: unknown): void {
  reading.take(reading.decoder.salvage());
  reading.become({ phase: "ended", problem: problemOf(error) });
}

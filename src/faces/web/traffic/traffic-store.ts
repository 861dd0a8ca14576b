import type { Finding } from "../../../base/report/finding.js";
import type { Redactor } from "../../../base/secrets/redact.js";
import { DEFAULT_LIMITS } from "../../../base/util/limits.js";
import type { ConnectOptions } from "../../../services/client/connect.js";
import { Listeners } from "../../../services/client/listeners.js";
import { readFrame } from "../../../wire/trace/events.js";
import type { TrafficLog } from "../../../wire/trace/traffic-log.js";
import type { Project } from "../project.js";
import { markHousekeeping, PINGS, RowBuilder } from "./row-builder.js";
import { type Row, RowStore } from "./row-store.js";
import { Traces } from "./traces.js";
import { addViewRow, type ViewLine } from "./view-rows.js";

interface TrafficStoreOptions {
  project: Project;
  redactor: Redactor;
  connectOptions: ConnectOptions;
}

interface ServerLog {
  rowStore: RowStore;
  /** What `performance.now()` was at the row store's `startedAt`. */
  origin: number;
  connections: number;
  rowBuilder?: RowBuilder;
  requests: Listeners<Row>;
  expectsPing?: boolean;
}

/** The traffic of every connection, as the Protocol view shows it. */
export class TrafficStore {
  readonly traces: Traces;
  readonly #servers = new Map<string, ServerLog>();
  readonly #newRowStore: (own?: Redactor) => RowStore;

  constructor({ project, redactor, connectOptions }: TrafficStoreOptions) {
    this.#newRowStore = (own = redactor) => new RowStore(own, { ...DEFAULT_LIMITS, ...connectOptions.limits });
    this.traces = new Traces(project, () => this.#newRowStore());
  }

  /** Makes room for a server's traffic, which its own redactor masks. */
  open(serverId: string, redactor: Redactor): void {
    this.#logOf(serverId, redactor);
  }

  /** Starts following a connection's log, before anything is in it. A server that reconnects has a new log. */
  follow(serverId: string, log: TrafficLog): void {
    const server = this.#logOf(serverId);
    void server.rowBuilder?.end();
    const connection = ++server.connections;
    const rowBuilder = new RowBuilder(server.rowStore, connection);
    server.rowBuilder = rowBuilder;
    server.expectsPing = false;
    rowBuilder.onRequest = (row) => {
      if (server.expectsPing && PINGS.has(row.summary.name)) {
        server.expectsPing = false;
        markHousekeeping(row);
      } else server.requests.emit(row);
    };
    log.listen((entry) => {
      // Before the copy is made, so that the connection and this store share one parse.
      if (entry.kind === "frame") readFrame(entry, log.limits.nesting);
      rowBuilder.see({ ...entry, connection, at: entry.at - server.origin });
    });
  }

  /** Call this just before `connection.ping()`. That request is then housekeeping, which the log hides by default. */
  ownRequest(serverId: string): void {
    const server = this.#servers.get(serverId);
    if (server) server.expectsPing = true;
  }

  /** Gives a row to a finding that the client raised itself. */
  note(serverId: string, finding: Finding): void {
    this.#servers.get(serverId)?.rowBuilder?.note(finding);
  }

  addViewLine(serverId: string, line: ViewLine): void {
    const { rowStore, origin, connections } = this.#logOf(serverId);
    addViewRow(rowStore, line, { at: Math.round(performance.now() - origin), connection: connections });
  }

  /** Sees the row of each request that is sent to the server. Returns the function that ends this. */
  onRequest(serverId: string, listener: (row: Row) => void): () => void {
    return this.#logOf(serverId).requests.add(listener);
  }

  rowStoreOf(serverId: string): RowStore {
    return this.#logOf(serverId).rowStore;
  }

  forget(serverId: string): void {
    this.#servers.delete(serverId);
  }

  #logOf(serverId: string, redactor?: Redactor): ServerLog {
    const server = this.#servers.get(serverId) ?? {
      rowStore: this.#newRowStore(redactor),
      origin: performance.now(),
      connections: 0,
      requests: new Listeners(),
    };
    this.#servers.set(serverId, server);
    return server;
  }
}

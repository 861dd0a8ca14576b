import { type ConnectOptions, connect } from "../../client/connect.js";
import type { Connection, ConnectionInfo } from "../../client/connection.js";
import { Listeners } from "../../client/listeners.js";
import { textAt } from "../../json/value.js";
import { LIST_CHANGES, LIST_NAMES, type ListName } from "../../protocol/methods.js";
import { Problem, type ProblemData, problemOf } from "../../report/problem.js";
import { describeTarget, type Target } from "../../trace/target.js";

export type ServerState = "connecting" | "connected" | "disconnected" | "failed";

/** A server as the app sees it. */
export interface ServerView {
  id: string;
  name: string;
  /** Its command line or URL. */
  address: string;
  state: ServerState;
  info?: ConnectionInfo;
  /** Why it failed. */
  problem?: ProblemData;
  /** `version` counts up whenever the list has to be read again. `count` is absent until it is known. */
  lists: Record<ListName, { version: number; count?: number }>;
}

/** One server that the user has added. It outlives its connections, so that it can be connected again. */
export class Server {
  readonly changes = new Listeners<void>();
  /** Sees each new connection. */
  readonly connections = new Listeners<Connection>();
  #state: ServerState = "disconnected";
  #connection: Connection | undefined;
  #info: ConnectionInfo | undefined;
  #problem: ProblemData | undefined;
  #attempt = new AbortController();
  #opening: Promise<void> = Promise.resolve();
  readonly #lists = Object.fromEntries(LIST_NAMES.map((name) => [name, { version: 0 }])) as ServerView["lists"];

  constructor(
    readonly id: string,
    /** For an engine that makes connections of its own, as are `options`. */
    readonly target: Target,
    readonly options: ConnectOptions,
    /** What only this server's own connection takes. */
    private readonly ownOptions: ConnectOptions,
  ) {}

  get view(): ServerView {
    const address = describeTarget(this.target);
    const name = textAt(this.#info?.serverInfo, "name") || address;
    return {
      id: this.id,
      name,
      address,
      state: this.#state,
      info: this.#info,
      problem: this.#problem,
      lists: this.#lists,
    };
  }

  /** The open connection. It throws if there is none. */
  get connection(): Connection {
    if (this.#connection) return this.#connection;
    throw new Problem({ code: "closed", message: `${this.view.name} is not connected.`, help: "Connect it first." });
  }

  /** Ends any connection, and makes a new one. A failure shows in `view`. */
  connect(): Promise<void> {
    const closing = this.disconnect();
    this.#attempt = new AbortController();
    const { signal } = this.#attempt;
    this.#become("connecting");
    this.#opening = closing.then(() => this.#open(signal));
    return this.#opening;
  }

  async disconnect(): Promise<void> {
    const connection = this.#connection;
    this.#connection = undefined;
    this.#attempt.abort();
    this.#become("disconnected");
    await Promise.all([this.#opening, connection?.close()]);
  }

  async #open(signal: AbortSignal): Promise<void> {
    if (signal.aborted) return;
    try {
      const connection = await connect(this.target, { ...this.options, ...this.ownOptions, signal });
      if (signal.aborted) return await connection.close();
      this.#connection = connection;
      this.#info = connection.info;
      this.connections.emit(connection);
      connection.onNotification(({ method }) => this.#relist(connection, LIST_CHANGES.get(method) ?? []));
      connection.subscribe({ listChanges: true }).catch(() => {});
      this.#relist(connection, LIST_NAMES);
      this.#become("connected");
    } catch (error) {
      if (!signal.aborted) this.#become("failed", problemOf(error));
    }
  }

  #relist(connection: Connection, names: ListName[]): void {
    for (const name of names) {
      void connection.list(name).then(({ items }) => {
        if (connection !== this.#connection) return;
        this.#lists[name] = { version: this.#lists[name].version + 1, count: items.length };
        this.changes.emit();
      });
    }
  }

  #become(state: ServerState, problem?: ProblemData): void {
    this.#state = state;
    this.#problem = problem;
    this.changes.emit();
  }
}

import { textAt } from "../../../base/json/value.js";
import type { Finding } from "../../../base/report/finding.js";
import { Problem, type ProblemData, problemOf } from "../../../base/report/problem.js";
import { SerialQueue } from "../../../base/util/serial-queue.js";
import type { Listing } from "../../../services/client/catalogue.js";
import { type ConnectOptions, connect } from "../../../services/client/connect.js";
import type { Connection, ConnectionInfo } from "../../../services/client/connection.js";
import { Listeners } from "../../../services/client/listeners.js";
import type { LogLevel } from "../../../wire/protocol/messages.js";
import { LIST_NAMES, type ListName } from "../../../wire/protocol/methods.js";
import { describeTarget, isHttpTarget, type Target } from "../../../wire/target/target.js";
import { type QuestionKind, turnedOff } from "../explore/questions.js";
import { ListFollower } from "./lists.js";
import { Liveness } from "./liveness.js";

/** What the user asked to be connected to, and how. */
export interface Plan extends Pick<ConnectOptions, "protocolVersion" | "fixtures"> {
  target: Target;
  /** Its name in a config file. */
  name?: string;
  /** Do not declare the MCP Apps extension. */
  plainHost?: boolean;
  /** Client capabilities that are not to be declared. */
  withheld?: QuestionKind[];
  /** Remarks on the config file that it comes from. */
  warnings?: string[];
}

export type ServerState = "connecting" | "connected" | "disconnected" | "failed";

/** A server as the app sees it. */
export interface ServerView {
  id: string;
  /** Stands for its address, folder, variables and credentials. What the browser keeps of a server goes under this. */
  identity: string;
  name: string;
  /** What sets it apart from the other open servers of that name. It may hold a variable's value, so it is not stored. */
  difference?: string;
  /** Its command line or URL. */
  address: string;
  state: ServerState;
  info?: ConnectionInfo;
  /** Why it failed. */
  problem?: ProblemData;
  /** `version` counts up whenever the list has to be read again. `count` is absent until it is known. */
  lists: Record<ListName, { version: number; count?: number }>;
  /** It is a process of ours. */
  isLocal: boolean;
  usesOAuth: boolean;
  /** A token has been sent since the last sign-out. */
  isSignedIn: boolean;
  logLevel?: LogLevel;
  /** Why the last ping failed, although the connection is still open. */
  doubt?: ProblemData;
  /** Why changes to its lists are not being received. */
  subscriptionProblem?: ProblemData;
  /** Warnings from its config file and its sign-in. */
  warnings: string[];
}

/** What a server's owner gives it. */
export interface ServerContext {
  /** Adds the owner's address guard and sign-in to a target. */
  prepare(target: Target, warn: (message: string) => void): Target;
  /** Without it, a server goes by its address. */
  identify?(target: Target): string;
  /** For every connection. */
  options: ConnectOptions;
  /** What only this server's own connection takes. */
  ownOptions?: ConnectOptions;
  beforePing?(): void;
  /** Sees the finding that a session had to be renewed. */
  onRenewal?(finding: Finding): void;
}

const MOST_WARNINGS = 20;

/** One server that the user has added. It outlives its connections, so that it can be connected again. */
export class Server {
  readonly changes = new Listeners<void>();
  /** Sees each new connection. */
  readonly connections = new Listeners<Connection>();
  /** Fires when `findings` may have changed. */
  readonly found = new Listeners<void>();
  /** Fires when an edit has made it another server, to which no earlier result applies. */
  readonly replaced = new Listeners<void>();
  #plan: Plan;
  #identity: string;
  #isSignedIn = false;
  #target: Target;
  #status: Pick<ServerView, "state" | "problem" | "doubt" | "subscriptionProblem"> = { state: "disconnected" };
  #live: { connection: Connection; liveness: Liveness } | undefined;
  /** The latest connection, open or not. */
  #latest: Connection | undefined;
  #logLevel: LogLevel | undefined;
  #warnings: string[] = [];
  /** How many runs may stop its process, and whether one has. */
  #sharers = 0;
  #awaitsRuns = false;
  #attempt = new AbortController();
  /** Opening and closing are queued, so that one process is gone before the next starts. */
  readonly #queue = new SerialQueue();
  readonly #listings = new Map<ListName, Listing>();
  readonly #lists = Object.fromEntries(LIST_NAMES.map((name) => [name, { version: 0 }])) as ServerView["lists"];

  constructor(
    readonly id: string,
    plan: Plan,
    private readonly context: ServerContext,
  ) {
    this.#plan = plan;
    this.#identity = this.#identify(plan);
    this.#target = context.prepare(plan.target, this.#warn);
  }

  get plan(): Plan {
    return this.#plan;
  }

  /** For an engine that makes its own connections, like `options`. It includes the address guard and the sign-in. */
  get target(): Target {
    return this.#target;
  }

  get options(): ConnectOptions {
    const { protocolVersion, fixtures } = this.#plan;
    return { ...this.context.options, protocolVersion, fixtures };
  }

  get view(): ServerView {
    const [{ target }, info] = [this, this.#latest?.info];
    const address = describeTarget(target);
    return {
      id: this.id,
      identity: this.#identity,
      name: this.#plan.name || textAt(info?.serverInfo, "name") || address,
      address,
      ...this.#status,
      info,
      lists: this.#lists,
      isLocal: !isHttpTarget(target),
      usesOAuth: isHttpTarget(target) && target.oauth !== undefined,
      isSignedIn: this.#isSignedIn,
      logLevel: this.#logLevel,
      warnings: [...(this.#plan.warnings ?? []), ...this.#warnings],
    };
  }

  /** What the wire rules have found on the latest connection. */
  get findings(): Finding[] {
    return this.#latest?.findings ?? [];
  }

  /** The open connection. It throws if there is none. */
  get connection(): Connection {
    if (this.#live) return this.#live.connection;
    throw new Problem({ code: "closed", message: `${this.view.name} is not connected.`, help: "Connect it first." });
  }

  /** With no connection, returns the list as it was last read, so that a crash does not empty the screen. */
  async list(name: ListName, fresh = false): Promise<Listing> {
    const kept = this.#live || fresh ? undefined : this.#listings.get(name);
    return kept ?? this.connection.list(name, { fresh });
  }

  /** Ends any connection, and makes a new one. A failure shows in `view`. */
  connect(): Promise<void> {
    void this.#end({ state: "connecting" });
    this.#attempt = new AbortController();
    const { signal } = this.#attempt;
    return this.#queue.take(() => this.#open(signal));
  }

  /** Reconnects with another plan, and drops what was known about the server. */
  replan(plan: Plan): Promise<void> {
    const identity = this.#identify(plan);
    if (identity !== this.#identity) {
      [this.#identity, this.#isSignedIn] = [identity, false];
      this.replaced.emit();
    }
    this.#plan = plan;
    this.#target = this.context.prepare(plan.target, this.#warn);
    [this.#latest, this.#logLevel, this.#warnings] = [undefined, undefined, []];
    this.#listings.clear();
    for (const name of LIST_NAMES) this.#lists[name] = { version: this.#lists[name].version + 1 };
    this.found.emit();
    return this.connect();
  }

  disconnect(): Promise<void> {
    return this.#end({ state: "disconnected" });
  }

  /** A run shares an HTTP server that we started, and may stop or crash it. The connection then returns afterwards. */
  async shareUntil(ended: Promise<void>): Promise<void> {
    if (!isHttpTarget(this.target) || this.target.command === undefined) return;
    this.#sharers++;
    await ended;
    if (--this.#sharers === 0 && this.#awaitsRuns) await this.connect();
  }

  setSignedIn(isSignedIn: boolean): void {
    if (isSignedIn === this.#isSignedIn) return;
    this.#isSignedIn = isSignedIn;
    this.changes.emit();
  }

  /** Pings the server if it is connected. Resolves with what is wrong, if anything is. */
  async check(): Promise<ProblemData | undefined> {
    return this.#live ? this.#live.liveness.check() : this.#status.problem;
  }

  /** The level applies to later connections too. */
  async setLogLevel(level: LogLevel): Promise<void> {
    await this.connection.setLogLevel(level);
    this.#logLevel = level;
    this.changes.emit();
  }

  #identify({ target }: Plan): string {
    return this.context.identify?.(target) ?? describeTarget(target);
  }

  async #open(signal: AbortSignal): Promise<void> {
    if (signal.aborted) return;
    const options = { ...this.options, ...this.context.ownOptions, ...turnedOff(this.#plan.withheld ?? []), signal };
    try {
      const connection = await connect(this.target, { ...options, apps: !this.#plan.plainHost });
      const { ended } = connection;
      if (!signal.aborted && !ended) return this.#adopt(connection);
      await connection.close();
      throw ended;
    } catch (error) {
      if (!signal.aborted) this.#become({ state: "failed", problem: problemOf(error) });
    }
  }

  #adopt(connection: Connection): void {
    const note = (name: "doubt" | "subscriptionProblem", problem: ProblemData | undefined): void => {
      if (connection !== this.#live?.connection || problem === this.#status[name]) return;
      this.#become({ ...this.#status, [name]: problem });
    };
    const liveness = new Liveness(connection, {
      beforePing: () => this.context.beforePing?.(),
      doubt: (problem) => note("doubt", problem),
      lost: (problem) => {
        if (connection !== this.#live?.connection) return;
        void this.#end(this.#sharers > 0 ? { state: "connecting" } : { state: "failed", problem });
        this.#awaitsRuns = this.#sharers > 0;
      },
    });
    this.#live = { connection, liveness };
    this.#latest = connection;
    this.connections.emit(connection);
    const lists = new ListFollower(connection, {
      read: (name, listing) => {
        // A list that could not be read is not an empty one.
        const count = listing.items.length || (listing.problem ? undefined : 0);
        this.#listings.set(name, listing);
        this.#lists[name] = { version: this.#lists[name].version + 1, count };
        this.changes.emit();
      },
      subscriptionFailed: (problem) => note("subscriptionProblem", problem),
    });
    connection.onFinding((finding) => {
      if (finding.rule === "http/session-expired") {
        this.context.onRenewal?.(finding);
        // A server that forgot its session has most often been restarted, with other tools.
        queueMicrotask(() => lists.reread());
      }
      this.found.emit();
    });
    if (this.#logLevel) connection.setLogLevel(this.#logLevel).catch(this.#loseLogLevel);
    this.found.emit();
    this.#become({ state: "connected" });
  }

  #end(status: Pick<ServerView, "state" | "problem">): Promise<void> {
    const connection = this.#live?.connection;
    [this.#live, this.#awaitsRuns] = [undefined, false];
    this.#attempt.abort();
    this.#become(status);
    const closing = connection?.close();
    return this.#queue.take(async () => closing);
  }

  #become(status: Pick<ServerView, "state" | "problem" | "doubt" | "subscriptionProblem">): void {
    this.#status = status;
    this.changes.emit();
  }

  readonly #loseLogLevel = (error: unknown): void => {
    this.#logLevel = undefined;
    this.#warn(`The log level could not be set again. ${problemOf(error).message}`);
  };

  readonly #warn = (message: string): void => {
    this.#warnings = [...new Set([...this.#warnings, message])].slice(-MOST_WARNINGS);
    this.changes.emit();
  };
}

import { SerialQueue } from "../../../base/util/serial-queue.js";
import type { Inspection } from "../../../engines/explore/inspect.js";
import type { Connection } from "../../../services/client/connection.js";
import type { TrafficLog } from "../../../wire/trace/traffic-log.js";
import type { ChosenServer } from "../kernel/state.js";
import type { Targets } from "../targets.js";
import type { Call } from "../tool.js";
import { SourceStamps } from "./source-stamps.js";

const MOST_OPEN = 4;

interface Started {
  connection: Connection;
  inspection: Inspection;
  sources: SourceStamps;
}

/** Why a server was started again, and so lost its state. */
export interface Restart {
  /** Empty if it had ended by itself. */
  changedFiles: string[];
}

/** A server under test, on a connection that stays open between calls. */
export class OpenServer {
  /** The log of the latest start, even one that failed. */
  log: TrafficLog | undefined;
  /** The contract at its first successful start, for `diff_server`. */
  initialContract: Inspection | undefined;
  #started: Started | undefined;
  /** Starts and stops are queued, so that two calls never start two processes. */
  readonly #queue = new SerialQueue();
  /** Kept until a start succeeds, since an edit may leave the server broken for a while. */
  #restart: Restart | undefined;
  readonly #calls = new Set<Promise<unknown>>();
  #lastAlone: Promise<unknown> | undefined;

  constructor(
    readonly chosen: ChosenServer,
    private readonly targets: Targets,
  ) {}

  /** Starts it if it is not running, and again if its source has changed. */
  open(call: Call): Promise<Started & { restart?: Restart }> {
    return this.#queue.take(async () => {
      const changedFiles = this.#started?.sources.changed() ?? [];
      if (changedFiles.length > 0 || this.#started?.connection.ended) {
        this.#restart = { changedFiles };
        await this.#stop();
      }
      this.#started ??= await this.#start(call);
      const restart = this.#restart;
      this.#restart = undefined;
      return { ...this.#started, restart };
    });
  }

  /** Calls run side by side, but for one with `isAlone`: a server's question need not say which call it is for. */
  inTurn<T>(isAlone: boolean, work: () => Promise<T>): Promise<T> {
    const result = Promise.all(isAlone ? this.#calls : [this.#lastAlone]).then(work);
    const ended: Promise<unknown> = Promise.allSettled([result]).then(() => {
      this.#calls.delete(ended);
      this.#started?.sources.callEnded();
    });
    this.#calls.add(ended);
    if (isAlone) this.#lastAlone = ended;
    return result;
  }

  close(): Promise<void> {
    return this.#queue.take(() => this.#stop());
  }

  async #start(call: Call): Promise<Started> {
    const [{ connect }, { inspect }] = await Promise.all([
      import("../../../services/client/connect.js"),
      import("../../../engines/explore/inspect.js"),
    ]);
    call.progress("Connecting");
    const follow = (log: TrafficLog): void => {
      this.log = log;
    };
    const { target } = this.chosen;
    const redactor = this.targets.redactorOf(target);
    const { apps } = this.targets;
    const capabilities = { elicitation: { form: {}, url: {} } };
    const connection = await connect(target, {
      ...this.targets.options(call),
      apps,
      capabilities,
      redactor,
      trace: { follow },
    });
    try {
      const inspection = await inspect(connection);
      if (!inspection.incomplete) this.initialContract ??= inspection;
      // The connection outlives the call that made it.
      connection.ignoreSignal();
      return { connection, inspection, sources: new SourceStamps(target) };
    } catch (error) {
      await connection.close();
      throw error;
    }
  }

  async #stop(): Promise<void> {
    const connection = this.#started?.connection;
    this.#started = undefined;
    await connection?.close();
  }
}

/** The servers in use. Past the limit, the one that has been idle longest is stopped, unless it is selected. */
export class OpenServers {
  readonly #byTarget = new Map<string, OpenServer>();

  constructor(
    private readonly targets: Targets,
    private readonly selected: () => ChosenServer | undefined,
  ) {}

  find(chosen: ChosenServer): OpenServer | undefined {
    return this.#byTarget.get(keyOf(chosen));
  }

  /** `find` for a caller that is about to start it. */
  use(chosen: ChosenServer): OpenServer {
    const key = keyOf(chosen);
    const server = this.#byTarget.get(key) ?? new OpenServer(chosen, this.targets);
    this.#byTarget.delete(key);
    this.#byTarget.set(key, server);
    const idlest = [...this.#byTarget].find(([other]) => other !== keyOf(this.selected()));
    if (this.#byTarget.size > MOST_OPEN && idlest) void this.release(idlest[1].chosen);
    return server;
  }

  /** Stops it and forgets it, unless it is selected. */
  async release(chosen: ChosenServer): Promise<void> {
    const key = keyOf(chosen);
    if (key === keyOf(this.selected())) return;
    const server = this.#byTarget.get(key);
    this.#byTarget.delete(key);
    await server?.close();
  }

  async closeAll(): Promise<void> {
    await Promise.all([...this.#byTarget.values()].map((server) => server.close()));
  }
}

function keyOf(chosen: ChosenServer | undefined): string {
  return JSON.stringify(chosen?.target ?? null);
}

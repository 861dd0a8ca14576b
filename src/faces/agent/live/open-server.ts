import { SerialQueue } from "../../../base/util/serial-queue.js";
import type { Inspection } from "../../../engines/explore/inspect.js";
import type { Connection } from "../../../services/client/connection.js";
import type { TrafficLog } from "../../../wire/trace/traffic-log.js";
import type { ChosenServer } from "../kernel/state.js";
import type { Targets } from "../targets.js";
import type { Call } from "../tool.js";

const MOST_OPEN = 4;

interface Started {
  connection: Connection;
  inspection: Inspection;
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

  constructor(
    readonly chosen: ChosenServer,
    private readonly targets: Targets,
  ) {}

  /** Starts it if it is not running. `wasLost` means that it had exited by itself, losing its state. */
  open(call: Call): Promise<Started & { wasLost: boolean }> {
    return this.#queue.take(async () => {
      const wasLost = this.#started?.connection.ended !== undefined;
      if (wasLost) await this.#stop();
      this.#started ??= await this.#start(call);
      return { ...this.#started, wasLost };
    });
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
    const connection = await connect(target, { ...this.targets.options(call), apps, redactor, trace: { follow } });
    try {
      const inspection = await inspect(connection);
      if (!inspection.incomplete) this.initialContract ??= inspection;
      // The connection outlives the call that made it.
      connection.ignoreSignal();
      return { connection, inspection };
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

import type { ConnectOptions } from "../../client/connect.js";
import { Listeners } from "../../client/listeners.js";
import { usageProblem } from "../../report/problem.js";
import { isHttpTarget, type Target } from "../../trace/target.js";
import type { TrafficLog } from "../../trace/traffic-log.js";
import type { Questions } from "../explore/questions.js";
import type { WebSettings } from "../settings.js";
import type { Journal } from "../traffic/journal.js";
import { Server } from "./server.js";

interface Surroundings {
  settings: WebSettings;
  connectOptions: ConnectOptions;
  journal: Journal;
  questions: Questions;
}

/** The servers that are open in the UI, in the order in which they were added. */
export class Servers {
  readonly changes = new Listeners<void>();
  readonly #byId = new Map<string, Server>();
  #lastId = 0;

  constructor(private readonly surroundings: Surroundings) {}

  get all(): Server[] {
    return [...this.#byId.values()];
  }

  get(id: string): Server {
    const server = this.#byId.get(id);
    if (!server) throw usageProblem("That server has been closed.");
    return server;
  }

  /** Adds a server and starts to connect it. */
  add(target: Target, options: ConnectOptions = {}): Server {
    const { settings, connectOptions, journal, questions } = this.surroundings;
    const id = String(++this.#lastId);
    const follow = (log: TrafficLog): void => {
      journal.follow(id, log);
      connectOptions.trace?.follow(log);
    };
    const guarded = isHttpTarget(target) && settings.blockPrivate ? { ...target, blockPrivate: true } : target;
    const ownOptions = { ...questions.connectOptions(id), trace: { follow } };
    const server = new Server(id, guarded, { ...connectOptions, ...options }, ownOptions);
    this.#byId.set(id, server);
    server.changes.add(() => this.changes.emit());
    void server.connect();
    return server;
  }

  async remove(id: string): Promise<void> {
    const server = this.get(id);
    this.#byId.delete(id);
    await server.disconnect();
    this.surroundings.journal.forget(id);
  }

  async close(): Promise<void> {
    await Promise.all(this.all.map((server) => server.disconnect()));
  }
}

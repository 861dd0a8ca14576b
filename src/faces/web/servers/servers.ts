import { usageProblem } from "../../../base/report/problem.js";
import type { Redactor } from "../../../base/secrets/redact.js";
import type { ConnectOptions } from "../../../services/client/connect.js";
import { Listeners } from "../../../services/client/listeners.js";
import { isHttpTarget, learnSecrets, type Target } from "../../../wire/target/target.js";
import type { TrafficLog } from "../../../wire/trace/traffic-log.js";
import type { Questions } from "../explore/questions.js";
import { SignIns } from "../oauth/sign-ins.js";
import { guarded, type WebSettings } from "../settings.js";
import type { TrafficStore } from "../traffic/traffic-store.js";
import { type Plan, Server } from "./server.js";

interface ServersContext {
  settings: WebSettings;
  connectOptions: ConnectOptions;
  redactor: Redactor;
  trafficStore: TrafficStore;
  questions: Questions;
}

/** The servers that are open in the UI, in the order in which they were added. */
export class Servers {
  readonly changes = new Listeners<void>();
  readonly signIns: SignIns;
  readonly #byId = new Map<string, Server>();
  #lastId = 0;
  #isClosed = false;

  constructor(private readonly context: ServersContext) {
    this.signIns = new SignIns(context.settings);
  }

  get all(): Server[] {
    return [...this.#byId.values()];
  }

  get(id: string): Server {
    const server = this.#byId.get(id);
    if (!server) throw usageProblem("That server has been closed.");
    return server;
  }

  /** Knows that server's secrets and no other's. Without a server, it knows them all. */
  redactorOf(id: string | undefined): Redactor {
    const { redactor } = this.context;
    return redactor.findScope(`server ${id}`) ?? redactor;
  }

  /** Adds this launch's address guard and the app's sign-in to any target, such as a suite's. */
  prepare(target: Target, warn?: (message: string) => void): Target {
    return this.signIns.attach(guarded(target, this.context.settings), warn);
  }

  /** Adds a server, not yet connected. */
  add(plan: Plan): Server {
    if (this.#isClosed) throw usageProblem("MCP Workbench is stopping.");
    const { connectOptions, trafficStore, questions } = this.context;
    const id = String(++this.#lastId);
    const redactor = this.context.redactor.scope(`server ${id}`);
    trafficStore.open(id, redactor);
    const follow = (log: TrafficLog): void => {
      trafficStore.follow(id, log);
      connectOptions.trace?.follow(log);
    };
    const server = new Server(id, plan, {
      prepare: (target, warn) => {
        // Learn its secrets now, since its address is shown before it connects.
        learnSecrets(redactor, target);
        return this.prepare(target, warn);
      },
      options: { ...connectOptions, redactor },
      ownOptions: { ...questions.connectOptions(id), trace: { follow } },
      beforePing: () => trafficStore.ownRequest(id),
      onRenewal: (finding) => trafficStore.note(id, finding),
    });
    this.#byId.set(id, server);
    server.changes.add(() => this.changes.emit());
    return server;
  }

  /** Forgets the tokens for a server's URL, and disconnects all servers that use them. */
  async signOut(id: string): Promise<void> {
    const { target } = this.get(id);
    if (!isHttpTarget(target) || !target.oauth) throw usageProblem("That server does not use OAuth.");
    const sharers = this.all.filter(({ view }) => view.usesOAuth && view.address === target.url);
    await Promise.all(sharers.map((server) => server.disconnect()));
    await this.signIns.forget(target.url);
  }

  async remove(id: string): Promise<void> {
    const server = this.get(id);
    this.#byId.delete(id);
    await server.disconnect();
    this.context.trafficStore.forget(id);
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    const servers = this.all;
    this.#byId.clear();
    await Promise.all(servers.map((server) => server.disconnect()));
  }
}

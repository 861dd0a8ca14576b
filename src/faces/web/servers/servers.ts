import { resolve } from "node:path";
import { usageProblem } from "../../../base/report/problem.js";
import type { Redactor } from "../../../base/secrets/redact.js";
import { groupBy } from "../../../base/util/group-by.js";
import type { ConnectOptions } from "../../../services/client/connect.js";
import { Listeners } from "../../../services/client/listeners.js";
import { headerIn } from "../../../wire/protocol/wire-rules/context.js";
import { isHttpTarget, learnSecrets, type Target } from "../../../wire/target/target.js";
import type { TrafficLog } from "../../../wire/trace/traffic-log.js";
import type { Questions } from "../explore/questions.js";
import { SignIns } from "../oauth/sign-ins.js";
import { guarded, type WebSettings } from "../settings.js";
import type { TrafficStore } from "../traffic/traffic-store.js";
import { differencesOf } from "./differences.js";
import { formOf } from "./fill-form.js";
import type { ConnectForm } from "./form.js";
import { identityKey, identityOf } from "./identity.js";
import { type Plan, Server, type ServerView } from "./server.js";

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
  #identityKey: Buffer | undefined;
  #lastId = 0;
  #isClosed = false;

  constructor(private readonly context: ServersContext) {
    this.signIns = new SignIns(context.settings);
  }

  get all(): Server[] {
    return [...this.#byId.values()];
  }

  get views(): ServerView[] {
    const differences = new Map<Server, string | undefined>();
    for (const namesakes of groupBy(this.all, ({ view }) => view.name).values()) {
      const texts = differencesOf(namesakes.map(placedForm), this.context.redactor);
      for (const [at, server] of namesakes.entries()) differences.set(server, texts[at] || undefined);
    }
    return this.all.map((server) => ({ ...server.view, difference: differences.get(server) }));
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
    this.#identityKey ??= identityKey();
    const [id, key] = [String(++this.#lastId), this.#identityKey];
    const redactor = this.context.redactor.scope(`server ${id}`);
    trafficStore.open(id, redactor);
    let isReplaced = false;
    const follow = (log: TrafficLog): void => {
      // Not before, since the old server's last rows come while it is shut down.
      if (isReplaced) trafficStore.rowStoreOf(id).setCleared(true);
      isReplaced = false;
      trafficStore.follow(id, log);
      connectOptions.trace?.follow(log);
      if (!server.view.usesOAuth) return;
      log.listen((entry) => {
        if (entry.kind === "http-request" && headerIn(entry.headers, "authorization")) server.setSignedIn(true);
      });
    };
    const server: Server = new Server(id, plan, {
      prepare: (target, warn) => {
        // Learn its secrets now, since its address is shown before it connects.
        learnSecrets(redactor, target);
        return this.prepare(target, warn);
      },
      identify: (target) => identityOf(target, key),
      options: { ...connectOptions, redactor },
      ownOptions: { ...questions.connectOptions(id), trace: { follow } },
      beforePing: () => trafficStore.ownRequest(id),
      onRenewal: (finding) => trafficStore.note(id, finding),
    });
    this.#byId.set(id, server);
    server.replaced.add(() => {
      isReplaced = true;
    });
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
    for (const server of sharers) server.setSignedIn(false);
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

/** A process always has a folder, even if its form names none. */
function placedForm({ plan }: Server): ConnectForm {
  return { ...formOf(plan), cwd: plan.target.command === undefined ? "" : resolve(plan.target.cwd ?? "") };
}

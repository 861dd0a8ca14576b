import { listAt, textAt } from "../../../base/json/value.js";
import { Problem, type ProblemData, problemOf } from "../../../base/report/problem.js";
import type { Connection } from "../../../services/client/connection.js";
import { Listeners } from "../../../services/client/listeners.js";
import type { Subscription } from "../../../services/client/subscriptions.js";
import type { Server } from "../servers/server.js";

export interface SubscriptionView {
  uri: string;
  updates: number;
  updatedAt?: number;
  /** Why it could not be renewed on a new connection. No update comes then. */
  problem?: ProblemData;
}

/** The resources of one server that the user has subscribed to. They are renewed on each new connection. */
export class Subscriptions {
  readonly changes = new Listeners<void>();
  readonly #byUri = new Map<string, { view: SubscriptionView; opening: Promise<Subscription>; isOpen: boolean }>();
  #connection: Connection | undefined;

  constructor(private readonly server: Server) {
    server.changes.add(() => this.changes.emit());
    server.replaced.add(() => this.#byUri.clear());
    server.connections.add((connection) => this.#renew(connection));
  }

  get views(): SubscriptionView[] {
    if (this.server.view.state !== "connected") return [];
    return [...this.#byUri.values()].filter(({ isOpen }) => isOpen).map(({ view }) => view);
  }

  async add(uri: string): Promise<void> {
    const known = this.#byUri.get(uri);
    if (known && !known.view.problem) return;
    const entry = { view: { uri, updates: 0 }, opening: this.#open(uri, this.server.connection), isOpen: false };
    this.#byUri.set(uri, entry);
    try {
      await entry.opening;
      entry.isOpen = true;
    } catch (error) {
      this.#byUri.delete(uri);
      throw error;
    }
    this.changes.emit();
  }

  async remove(uri: string): Promise<void> {
    const entry = this.#byUri.get(uri);
    this.#byUri.delete(uri);
    this.changes.emit();
    if (!entry?.view.problem) await (await entry?.opening)?.close();
  }

  #renew(connection: Connection): void {
    for (const [uri, entry] of this.#byUri) {
      entry.view = { ...entry.view, problem: undefined };
      entry.opening = this.#open(uri, connection);
      entry.opening.catch((error: unknown) => {
        if (connection !== this.#connection) return;
        entry.view = { ...entry.view, problem: problemOf(error) };
        this.changes.emit();
      });
    }
  }

  async #open(uri: string, connection: Connection): Promise<Subscription> {
    if (connection !== this.#connection) {
      this.#connection = connection;
      connection.onNotification(({ method, params }) => {
        if (method === "notifications/resources/updated") this.#updated(textAt(params, "uri") ?? "");
      });
    }
    const subscription = await connection.subscribe({ resources: [uri] });
    if (listAt(subscription.acknowledged, "resourceSubscriptions").includes(uri)) return subscription;
    await subscription.close();
    const message = `The server left ${uri} out of its acknowledgment, so it will send no updates of it.`;
    throw new Problem({ code: "capability", message });
  }

  /** An update may name a part of the resource that was subscribed to. */
  #updated(updated: string): void {
    for (const [uri, entry] of this.#byUri) {
      if (updated !== uri && !updated.startsWith(uri.endsWith("/") ? uri : `${uri}/`)) continue;
      entry.view = { ...entry.view, updates: entry.view.updates + 1, updatedAt: Date.now() };
      this.changes.emit();
    }
  }
}

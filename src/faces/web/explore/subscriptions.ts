import { listAt, textAt } from "../../../base/json/value.js";
import { Problem } from "../../../base/report/problem.js";
import type { Connection } from "../../../services/client/connection.js";
import { Listeners } from "../../../services/client/listeners.js";
import type { Subscription } from "../../../services/client/subscriptions.js";
import type { Server } from "../servers/server.js";

export interface SubscriptionView {
  uri: string;
  updates: number;
  updatedAt?: number;
}

/** The resources of one server that the user has subscribed to. They end with the connection. */
export class Subscriptions {
  readonly changes = new Listeners<void>();
  readonly #byUri = new Map<string, { view: SubscriptionView; opening: Promise<Subscription>; isOpen: boolean }>();
  #connection: Connection | undefined;

  constructor(private readonly server: Server) {
    server.changes.add(() => {
      if (server.view.state === "connected") return;
      this.#byUri.clear();
      this.changes.emit();
    });
  }

  get views(): SubscriptionView[] {
    return [...this.#byUri.values()].filter(({ isOpen }) => isOpen).map(({ view }) => view);
  }

  async add(uri: string): Promise<void> {
    if (this.#byUri.has(uri)) return;
    const entry = { view: { uri, updates: 0 }, opening: this.#open(uri), isOpen: false };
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
    await (await entry?.opening)?.close();
  }

  async #open(uri: string): Promise<Subscription> {
    const { connection } = this.server;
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
      entry.view = { uri, updates: entry.view.updates + 1, updatedAt: Date.now() };
      this.changes.emit();
    }
  }
}

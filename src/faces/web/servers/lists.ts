import { setTimeout as sleep } from "node:timers/promises";
import { type ProblemData, problemOf } from "../../../base/report/problem.js";
import type { Listing } from "../../../services/client/catalogue.js";
import type { Connection } from "../../../services/client/connection.js";
import { LIST_CHANGES, LIST_NAMES, type ListName } from "../../../wire/protocol/methods.js";

const FIRST_REST_MS = 100;
const LONGEST_REST_MS = 3000;
/** A subscription that lasted this long worked, and was ended by something like a proxy's timeout. */
const LASTING_MS = 5000;
const MOST_FRUITLESS = 3;

export interface ListsListener {
  read(name: ListName, listing: Listing): void;
  /** Why list changes are not being received. Called without a problem when they are again. */
  subscriptionFailed(problem: ProblemData | undefined): void;
}

/** Reads a connection's lists, and again whenever they change, for as long as it lasts. */
export class ListFollower {
  readonly #stale = new Set<ListName>();
  readonly #reading = new Set<ListName>();

  constructor(
    private readonly connection: Connection,
    private readonly listener: ListsListener,
  ) {
    connection.onNotification(({ method }) => this.reread(LIST_CHANGES.get(method) ?? []));
    void this.#staySubscribed();
    for (const name of LIST_NAMES) void this.#keepReading(name, false);
  }

  reread(names: readonly ListName[] = LIST_NAMES): void {
    for (const name of names) {
      if (this.#reading.has(name)) this.#stale.add(name);
      else void this.#keepReading(name, true);
    }
  }

  /** One read at a time, with growing pauses, since a server may announce a change on every read. */
  async #keepReading(name: ListName, isAgain: boolean): Promise<void> {
    this.#reading.add(name);
    let [restMs, fresh] = [FIRST_REST_MS, isAgain];
    do {
      const listing = await this.connection
        .list(name, { fresh })
        .catch((error: unknown): Listing => ({ items: [], problem: problemOf(error) }));
      if (this.connection.ended) return;
      this.listener.read(name, listing);
      await sleep(restMs, undefined, { ref: false });
      [restMs, fresh] = [Math.min(2 * restMs, LONGEST_REST_MS), true];
    } while (this.#stale.delete(name));
    this.#reading.delete(name);
  }

  async #staySubscribed(): Promise<void> {
    for (let fruitless = 0, isAgain = false; fruitless < MOST_FRUITLESS; isAgain = true) {
      const startedAt = performance.now();
      let hasLasted = false;
      const cause = await this.connection.subscribe({ listChanges: true }).then(async ({ ended }) => {
        this.listener.subscriptionFailed(undefined);
        // What changed in between was not announced.
        if (isAgain) this.reread();
        const why = await ended;
        hasLasted = performance.now() - startedAt > LASTING_MS;
        return why;
      }, problemOf);
      if (!cause || this.connection.ended) return;
      if (!hasLasted) this.listener.subscriptionFailed(cause);
      if (cause.code === "auth" || cause.code === "rpc-error") return this.listener.subscriptionFailed(cause);
      fruitless = hasLasted ? 0 : fruitless + 1;
      await sleep(FIRST_REST_MS * 4 ** fruitless, undefined, { ref: false });
    }
  }
}

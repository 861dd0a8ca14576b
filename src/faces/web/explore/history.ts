import { usageProblem } from "../../../base/report/problem.js";
import { Listeners } from "../../../services/client/listeners.js";
import type { Server } from "../servers/server.js";
import { type CallRequest, type CallRow, StoredCall } from "./call.js";

const MOST_CALLS = 100;
const MOST_CHARACTERS = 64 * 1024 * 1024;

/** The latest calls to one server. They are kept only in memory, unmasked, so that they can be repeated exactly. */
export class History {
  readonly changes = new Listeners<void>();
  /** The newest first. */
  #calls: StoredCall[] = [];

  constructor(private readonly server: Server) {
    server.replaced.add(() => {
      this.#calls = [];
      this.changes.emit();
    });
  }

  get rows(): CallRow[] {
    return this.#calls.map(({ row }) => row);
  }

  get(id: number): StoredCall {
    const call = this.#calls.find((each) => each.id === id);
    if (!call) throw usageProblem("That call is no longer in the history.");
    return call;
  }

  start(request: CallRequest): StoredCall {
    const call = new StoredCall(request, this.server.connection, () => this.changes.emit());
    this.#calls.unshift(call);
    this.changes.emit();
    void call.ended.then(() => this.#trim(call));
    return call;
  }

  clear(): void {
    this.#keep(() => false);
  }

  #trim(latest: StoredCall): void {
    let characters = 0;
    this.#keep((call, index) => {
      characters += call.size;
      return call === latest || (index < MOST_CALLS && characters <= MOST_CHARACTERS);
    });
  }

  /** A running call always stays, or it could not be cancelled. */
  #keep(isKept: (call: StoredCall, index: number) => boolean): void {
    this.#calls = this.#calls.filter((call, index) => isKept(call, index) || call.row.state === "running");
    this.changes.emit();
  }
}

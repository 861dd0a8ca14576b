import type { Case, Cases } from "./cases.js";
import { type Fault, faultsOf } from "./faults.js";
import type { FuzzedServer, Observation } from "./fuzzed-server.js";

export interface Conditions {
  /** On a server that has had no other call. */
  isFresh?: boolean;
  /** Keep watching for faults after the last answer. */
  awaitsLateFaults?: boolean;
  /** Wait as long as it takes to be sure of a hang. */
  isPatient?: boolean;
}

export interface Setting {
  server: FuzzedServer;
  cases: Cases;
  timeoutMs: number;
  /** When the tool's time is up, on the clock of `performance.now()`. */
  deadline: number;
}

// The budget for shrinking one fault. It is counted, not timed, so that a seed gives the same result everywhere.
const MOST_TRIALS = 500;
const MOST_RESTARTS = 60;
const MOST_TIMEOUTS = 8;

/** Experiments on one fault, to find which calls reproduce it. */
export class Trials {
  /** The latest occurrence, from the calls that last showed the fault. */
  occurrence: Fault;
  /** What came of the latest call, whatever it was. */
  last: Observation;
  /** The longest that an answer took. */
  slowestMs = 0;
  #trials = 0;
  #timeouts = 0;
  readonly #startsBefore: number;

  constructor(
    readonly setting: Setting,
    fault: Fault,
  ) {
    this.occurrence = fault;
    this.last = fault.seen;
    this.#startsBefore = setting.server.starts;
  }

  get isSpent(): boolean {
    const { server, deadline } = this.setting;
    const restarts = server.starts - this.#startsBefore;
    const isCostly = this.#trials >= MOST_TRIALS || restarts >= MOST_RESTARTS || this.#timeouts >= MOST_TIMEOUTS;
    return isCostly || performance.now() > deadline;
  }

  async show(calls: Case[], { isFresh, awaitsLateFaults, isPatient }: Conditions): Promise<boolean> {
    const { server } = this.setting;
    const timeoutMs = isPatient ? server.hangTimeoutMs : this.setting.timeoutMs;
    this.#trials++;
    if (isFresh) await server.refresh();
    const { starts } = server;
    for (const call of calls) {
      this.last = await server.call(call, timeoutMs);
      if (this.#holdsFault(this.last)) return true;
      // Something else ended the server, and the state with it.
      if (isFresh && server.starts > starts) return false;
    }
    const after = awaitsLateFaults ? await server.awaitLateFaults(timeoutMs) : undefined;
    return after !== undefined && this.#holdsFault(after);
  }

  /** How many of the tries show the fault. */
  async count(tries: number, calls: Case[], conditions: Conditions): Promise<number> {
    let hits = 0;
    for (let attempt = 0; attempt < tries; attempt++) if (await this.show(calls, conditions)) hits++;
    return hits;
  }

  async always(tries: number, calls: Case[], conditions: Conditions): Promise<boolean> {
    for (let attempt = 0; attempt < tries; attempt++) if (!(await this.show(calls, conditions))) return false;
    return true;
  }

  #holdsFault(seen: Observation): boolean {
    if (seen.failure?.code === "timeout") this.#timeouts++;
    else if (!seen.isLate) this.slowestMs = Math.max(this.slowestMs, seen.durationMs);
    const same = faultsOf(seen, this.setting.cases.tool).find(({ identity }) => identity === this.occurrence.identity);
    this.occurrence = same ?? this.occurrence;
    return same !== undefined;
  }
}

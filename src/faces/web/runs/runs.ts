import { usageProblem } from "../../../base/report/problem.js";
import { Listeners } from "../../../services/client/listeners.js";
import type { Plan } from "../servers/server.js";
import type { Servers } from "../servers/servers.js";
import { Run, type Work } from "./run.js";

export const RUN_KINDS = ["tests", "check", "conformance", "lint", "diff"] as const;

/** Where a run is kept. The project has one for its suites, and each server one for each check. */
export interface Slot {
  kind: (typeof RUN_KINDS)[number];
  serverId?: string;
}

interface Latest {
  slot: Slot;
  run: Run;
  plan?: Plan;
}

/** The latest run of each slot. */
export class Runs {
  readonly changes = new Listeners<Slot>();
  readonly #latest = new Map<string, Latest>();
  readonly #unfinished = new Set<Run>();

  constructor(private readonly servers: Servers) {
    // A result no longer applies once its server has been closed or edited.
    servers.changes.add(() => this.#drop(({ slot, plan }) => plan !== this.#planOf(slot)));
  }

  latest(slot: Slot): Run | undefined {
    return this.#latest.get(keyOf(slot))?.run;
  }

  get(id: string): Run {
    const found = [...this.#latest.values()].find(({ run }) => run.id === id);
    if (!found) throw usageProblem("That run has been replaced by a later one.");
    return found.run;
  }

  start(slot: Slot, work: Work, subject?: string): Run {
    if (this.latest(slot)?.isRunning) throw usageProblem("A run is under way.", "Wait for it, or stop it.");
    const run = new Run(work, subject);
    this.#latest.set(keyOf(slot), { slot, run, plan: this.#planOf(slot) });
    this.#unfinished.add(run);
    void run.ended.then(() => this.#unfinished.delete(run));
    // A suite may name any of them.
    for (const server of this.servers.all)
      if ((slot.serverId ?? server.id) === server.id) void server.shareUntil(run.ended);
    run.changes.add(() => this.changes.emit(slot));
    this.changes.emit(slot);
    return run;
  }

  /** Drops the runs that were made with a file that has been rewritten. */
  forgetAbout(subject: string): void {
    this.#drop(({ run }) => run.subject === subject);
  }

  /** Resolves when every run has closed what it started. */
  async close(): Promise<void> {
    await Promise.all([...this.#unfinished].map((run) => run.cancel()));
  }

  #planOf({ serverId }: Slot): Plan | undefined {
    return this.servers.all.find(({ id }) => id === serverId)?.plan;
  }

  #drop(isStale: (latest: Latest) => boolean): void {
    for (const [key, latest] of this.#latest) {
      if (!isStale(latest)) continue;
      const { slot, run } = latest;
      this.#latest.delete(key);
      void run.cancel();
      this.changes.emit(slot);
    }
  }
}

export function keyOf({ kind, serverId = "" }: Slot): string {
  return `${kind} ${serverId}`;
}

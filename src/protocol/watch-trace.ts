import { DEFAULT_LIMITS, type Limits } from "../limits.js";
import { Findings } from "../report/finding.js";
import type { Redactor } from "../text/redact.js";
import type { TraceEvent } from "../trace/events.js";
import { TrafficLog } from "../trace/traffic-log.js";
import { WireWatcher } from "./watch-wire.js";

/** Applies the passive rules to the events of a trace, each connection by itself. */
export class TraceWatcher {
  /** Up to date after each `see`, but for what `settled` adds. */
  readonly findings = new Findings();
  // It stays empty: the rules take only its limits and its redactor.
  readonly #log: TrafficLog;
  readonly #watchers = new Map<number, WireWatcher>();

  constructor(redactor: Redactor, limits?: Partial<Limits>) {
    this.#log = new TrafficLog({ ...DEFAULT_LIMITS, ...limits }, redactor);
  }

  see(event: TraceEvent): void {
    const watcher = this.#watchers.get(event.connection) ?? new WireWatcher(this.#log, this.findings);
    this.#watchers.set(event.connection, watcher);
    watcher.see(event);
  }

  /** Call it when no more events will come. */
  async settled(): Promise<void> {
    for (const watcher of this.#watchers.values()) await watcher.settled();
  }
}

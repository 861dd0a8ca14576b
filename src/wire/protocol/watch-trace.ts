import { Findings } from "../../base/report/finding.js";
import type { Location } from "../../base/report/problem.js";
import type { Redactor } from "../../base/secrets/redact.js";
import { DEFAULT_LIMITS, type Limits } from "../../base/util/limits.js";
import type { TraceEvent } from "../trace/events.js";
import { TrafficLog } from "../trace/traffic-log.js";
import type { RuleId } from "./rules/index.js";
import { WireWatcher } from "./watch-wire.js";
import { clientHeaderRules } from "./wire-rules/client/headers.js";
import { clientLifecycleRules } from "./wire-rules/client/lifecycle.js";
import { clientMessageRules } from "./wire-rules/client/messages.js";
import type { Conversation } from "./wire-rules/conversation.js";
import type { Recording } from "./wire-rules/judge.js";

export const CLIENT_CHECKS: Recording["checks"] = [clientMessageRules, clientLifecycleRules, clientHeaderRules];

const MOST_CONNECTIONS = 500;
const MOST_PLACES = 20_000;

export interface TraceWatchOptions {
  /** With the trace's name, a finding has the line on which it was first seen. */
  file?: string;
  /** Sees each conversation once, when nothing more will be added to it. */
  onEnded?(conversation: Conversation): void;
}

/** Applies the passive rules of both sides to the events of a trace, each connection by itself. */
export class TraceWatcher {
  /** Up to date after each `see`, except for what `settled` adds. */
  readonly findings = new Findings();
  /** The rules that had something to check. Complete after `settled`. */
  readonly exercised = new Set<RuleId>();
  /** Events whose connection has no `open` line, or was evicted as the least recently active. */
  unjudged = 0;
  /** It stays empty: the rules take only its limits and its redactor. */
  readonly log: TrafficLog;
  /** Least recently active first. */
  readonly #watchers = new Map<number, WireWatcher>();
  readonly #places = new Map<string, Location>();
  readonly #recording: Recording = {
    checks: CLIENT_CHECKS,
    locate: (finding, line) => this.#locate(finding, line),
  };
  #latest: number | undefined;
  #settling: Promise<unknown> = Promise.resolve();

  constructor(
    redactor: Redactor,
    limits?: Partial<Limits>,
    private readonly options: TraceWatchOptions = {},
  ) {
    this.log = new TrafficLog({ ...DEFAULT_LIMITS, ...limits }, redactor);
  }

  /** Returns the conversation that the event belongs to. */
  see(event: TraceEvent): Conversation | undefined {
    const { connection } = event;
    if (event.kind === "open") {
      this.#retire(connection);
      const [silent] = this.#watchers.keys();
      if (this.#watchers.size >= MOST_CONNECTIONS && silent !== undefined) this.#retire(silent);
      this.#watchers.set(
        connection,
        new WireWatcher(this.log, this.findings, { recording: this.#recording, includesMinor: true }),
      );
    }
    const watcher = this.#watchers.get(connection);
    if (!watcher) {
      if (event.kind === "frame") this.unjudged++;
      return undefined;
    }
    if (connection !== this.#latest && this.#watchers.delete(connection)) this.#watchers.set(connection, watcher);
    this.#latest = connection;
    watcher.see(event);
    return watcher.conversation;
  }

  /** Call it when no more events will come. */
  async settled(): Promise<void> {
    for (const connection of this.#watchers.keys()) this.#retire(connection);
    await this.#settling;
  }

  #retire(connection: number): void {
    const watcher = this.#watchers.get(connection);
    if (!watcher?.conversation) return;
    this.#watchers.delete(connection);
    this.options.onEnded?.(watcher.conversation);
    const settled = watcher.settled().then(() => {
      for (const id of watcher.exercised) this.exercised.add(id);
    });
    this.#settling = this.#settling.then(() => settled);
  }

  #locate(finding: string, line: number | undefined): Location | undefined {
    const { file } = this.options;
    const known = this.#places.get(finding);
    if (known || file === undefined || line === undefined || this.#places.size >= MOST_PLACES) return known;
    const place = { file, line, column: 1 };
    this.#places.set(finding, place);
    return place;
  }
}

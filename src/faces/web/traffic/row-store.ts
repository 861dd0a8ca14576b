import { setImmediate as nextTurn, setTimeout as sleep } from "node:timers/promises";
import type { Json } from "../../../base/json/value.js";
import { type Finding, identityOf } from "../../../base/report/finding.js";
import type { Redactor } from "../../../base/secrets/redact.js";
import type { Limits } from "../../../base/util/limits.js";
import { RecentMap } from "../../../base/util/recent-map.js";
import { Listeners } from "../../../services/client/listeners.js";
import type { Asked } from "../../../wire/protocol/open-requests.js";
import type { Target } from "../../../wire/target/target.js";
import type { TraceEvent } from "../../../wire/trace/events.js";
import type { LogState, RowSummary } from "./summary.js";

/** One message of a frame. `index` is its place, if the frame is a batch. */
export interface Part {
  event: TraceEvent & { kind: "frame" };
  index?: number;
}

/** A request with its answer and their HTTP exchanges, or any standalone event. Nothing in it is masked. */
export interface Row {
  summary: RowSummary;
  events: TraceEvent[];
  /** The frame that began it. */
  opening?: Part;
  answer?: Part;
  /** What a view's row holds in place of events. */
  payload?: Json;
  /** Of a request: the server that its connection was made to. */
  target?: Target;
  findings?: Finding[];
  /** Findings beyond those that are kept. */
  moreFindings?: number;
  /** Why it was cancelled or left unanswered, in the words of whoever said so. */
  reason?: string;
  /** Later traffic cannot be checked without it, as with a handshake or a request that is still open. */
  isContext?: boolean;
  weight: number;
}

export type RequestRow = Row & Asked;

/** What a row of one event takes in memory besides its text, as measured. Half is the row's, and half the event's. */
const EVENT_OVERHEAD = 600;
const HEADERS_OVERHEAD = 1000;
const CONTEXT_SHARE = 1 / 4;
const MOST_CAUSES = 1000;
const BATCH_ROWS = 2000;
/** Changes within this interval are sent together. */
const GATHER_MS = 30;

/** The rows of one server or trace, in bounded memory: the oldest are evicted. */
export class RowStore {
  readonly state: LogState = { startedAt: Date.now(), firstId: 1, shownFrom: 1 };
  readonly #rows = new Map<number, Row>();
  /** Evicted rows that an export still needs. */
  readonly #context = new Set<Row>();
  readonly #changes = new Listeners<Row | undefined>();
  readonly #causes = new RecentMap<string, number>(MOST_CAUSES);
  #lastCause = 0;
  #nextId = 1;
  #weight = 0;
  #contextWeight = 0;
  #lostUntil = Number.NEGATIVE_INFINITY;

  constructor(
    readonly redactor: Redactor,
    readonly limits: Limits,
  ) {}

  get(id: number): Row | undefined {
    return this.#rows.get(id);
  }

  /** `size` is that of what it holds besides events. */
  add(summary: Omit<RowSummary, "id">, size = 0): Row {
    const row: Row = { summary: { id: 0, ...summary }, events: [], weight: EVENT_OVERHEAD / 2 + size };
    this.#append(row);
    return row;
  }

  /** The same number for each repeat of a finding. */
  causeOf(finding: Finding): number {
    const key = JSON.stringify(identityOf(finding));
    const cause = this.#causes.get(key) ?? ++this.#lastCause;
    this.#causes.set(key, cause);
    return cause;
  }

  /** Whether the row is still in the log. */
  holds(row: Row): boolean {
    return this.#rows.has(row.summary.id);
  }

  /** `shares` is the number of rows that hold this event. */
  attach(row: Row, event: TraceEvent, shares = 1): void {
    const isHeld = this.holds(row);
    if (!isHeld && !this.#context.has(row)) return;
    const weight = EVENT_OVERHEAD / 2 + sizeOf(event) / shares;
    // `push` would reserve room for 16 more, and most rows never get a second.
    row.events = row.events.concat(event);
    row.weight += weight;
    if (isHeld) this.#weight += weight;
    else this.#contextWeight += weight;
    this.#makeRoom();
    this.changed(row);
  }

  /** Re-adds an evicted row at the end, so that heavy traffic cannot hide its answer. */
  bringBack(row: Row): void {
    if (this.holds(row)) return;
    if (this.#context.delete(row)) this.#contextWeight -= row.weight;
    this.#append(row);
  }

  /** Call it after changing a row, or the state. */
  changed(row?: Row): void {
    this.#changes.emit(row);
  }

  /** Only hides the rows so far, so that it can be undone and an export is still a whole conversation. */
  setCleared(isCleared: boolean): void {
    this.state.shownFrom = isCleared ? this.#nextId : 1;
    this.changed();
  }

  /** All that is kept, in the order of the wire. */
  events(): TraceEvent[] {
    // Progress for a request that is gone would look like the server's fault.
    const isOrphan = ({ summary }: Row): boolean =>
      summary.name === "notifications/progress" && summary.at <= this.#lostUntil;
    const rows = [...this.#context, ...this.#rows.values()].filter((row) => !isOrphan(row));
    return [...new Set(rows.flatMap((row) => row.events))].sort((a, b) => a.at - b.at || a.seq - b.seq);
  }

  /** Every row, then new and changed ones, until `signal` fires. A slow reader gets fewer batches. */
  async *batches(signal: AbortSignal): AsyncGenerator<{ rows: Row[]; isCaughtUp: boolean }> {
    const changedIds = new Set<number>();
    let next = 1;
    let wake = (): void => {};
    const stop = this.#changes.add((row) => {
      if (row && row.summary.id < next) changedIds.add(row.summary.id);
      wake();
    });
    signal.addEventListener("abort", () => wake(), { once: true });
    try {
      while (!signal.aborted) {
        const changed = new Promise<void>((resolve) => {
          wake = resolve;
        });
        const ids = [...changedIds];
        changedIds.clear();
        next = Math.max(next, this.state.firstId);
        for (const end = Math.min(next + BATCH_ROWS, this.#nextId); next < end; next++) ids.push(next);
        const isCaughtUp = next === this.#nextId;
        yield { rows: ids.flatMap((id) => this.#rows.get(id) ?? []), isCaughtUp };
        await (isCaughtUp ? changed.then(() => sleep(GATHER_MS)) : nextTurn());
      }
    } finally {
      stop();
    }
  }

  #append(row: Row): void {
    row.summary.id = this.#nextId++;
    this.#rows.set(row.summary.id, row);
    this.#weight += row.weight;
    this.changed(row);
  }

  #makeRoom(): void {
    const { state, limits } = this;
    while (this.#weight > limits.uiLogBytes && this.#rows.size > 1) {
      const row = this.#rows.get(state.firstId) as Row;
      this.#rows.delete(state.firstId++);
      this.#weight -= row.weight;
      if (row.isContext && this.#contextWeight + row.weight <= limits.uiLogBytes * CONTEXT_SHARE) {
        this.#context.add(row);
        this.#contextWeight += row.weight;
        continue;
      }
      if (row.summary.kind === "request") this.#lostUntil = Math.max(this.#lostUntil, row.events.at(-1)?.at ?? 0);
      // Empty the row, since a pending request may still refer to it.
      Object.assign(row, { events: [], opening: undefined, answer: undefined, findings: undefined, weight: 0 });
    }
  }
}

function sizeOf(event: TraceEvent): number {
  if ("text" in event) return event.text.length;
  if (event.kind === "oauth" || event.kind === "open") return JSON.stringify(event).length;
  return "headers" in event ? event.headers.reduce((sum, pair) => sum + pair.join().length, HEADERS_OVERHEAD) : 0;
}

import { type Finding, isAtLeast } from "../../../base/report/finding.js";
import { roundTime } from "../../../base/report/report.js";
import { RecentMap } from "../../../base/util/recent-map.js";
import type { TraceEvent } from "../../../wire/trace/events.js";
import { TrafficLog } from "../../../wire/trace/traffic-log.js";
import { brief } from "./describe.js";
import type { Row, RowStore } from "./row-store.js";
import type { RowSummary, Status } from "./summary.js";

type Description = Omit<RowSummary, "id" | "at" | "connection">;

/** How many open requests, exchanges and frames of one connection are remembered at least. */
export const MOST_REMEMBERED = 10_000;
const MOST_FINDINGS_IN_ROW = 50;

/** Makes and changes the rows of one connection. */
export class RowWriter {
  /** The time of the event that is being read. */
  now = 0;
  /** It stays empty: only its limits and its `excerpt` are used. */
  readonly log: TrafficLog;
  readonly #bySeq = new RecentMap<number, Row>(MOST_REMEMBERED);

  constructor(
    readonly rowStore: RowStore,
    private readonly connection: number,
  ) {
    this.log = new TrafficLog(rowStore.limits, rowStore.redactor);
  }

  brief(text: string): string {
    return brief(text, this.log);
  }

  /** `shares` is the number of rows that hold this event, as those of a batch do. */
  add(event: TraceEvent, description: Description, shares = 1): Row {
    const row = this.#begin(event.at, description);
    this.attach(row, event, shares);
    return row;
  }

  attach(row: Row, event: TraceEvent, shares: number): void {
    this.rowStore.attach(row, event, shares);
    if (event.kind === "frame" || event.kind === "http-request") this.#bySeq.set(event.seq, row);
  }

  settle(row: Row, { status, code }: Pick<RowSummary, "status" | "code">, reason?: string): void {
    Object.assign(row.summary, { status, code, durationMs: rounded(this.now - row.summary.at) });
    row.reason = reason;
    this.rowStore.changed(row);
  }

  /** Marks the rows that are still waiting as unanswered. */
  giveUp(rows: Row[], status: Status = "unanswered", reason?: string): void {
    for (const row of rows) {
      const { kind, name, status: before } = row.summary;
      // A server may hold back a stream's headers until it has an event.
      if (before === "open" || (before === "pending" && kind === "http" && name === "GET")) {
        this.settle(row, { status: "closed" });
      } else if (before === "pending") this.settle(row, { status }, reason);
    }
  }

  excuse(row: Row): void {
    row.summary.isExpected = true;
    this.rowStore.changed(row);
  }

  /** Attaches a finding to the row of the event that shows it, or else to its own row. */
  place(found: Finding, seq: number | undefined): void {
    const { rule, message, evidence } = found;
    // What an SDK does in every server is no problem of the author's.
    const level = found.inherited ? "note" : found.level;
    const known = seq === undefined ? undefined : this.#bySeq.get(seq);
    const row = known ?? this.#begin(this.now, { kind: "finding", name: rule, subject: this.brief(message) });
    if (!this.rowStore.holds(row)) return;
    // The row shows the frames itself, but not the place in a long one.
    const finding = known ? { ...found, evidence: evidence?.filter(({ label }) => label.startsWith("at /")) } : found;
    row.findings ??= [];
    if (row.findings.length < MOST_FINDINGS_IN_ROW) {
      row.findings.push(finding);
      if (level !== "note") row.summary.causes = [...(row.summary.causes ?? []), this.rowStore.causeOf(found)];
    } else row.moreFindings = (row.moreFindings ?? 0) + 1;
    if (isAtLeast(level, row.summary.level ?? "note")) row.summary.level = level;
    this.rowStore.changed(row);
  }

  #begin(at: number, description: Description): Row {
    return this.rowStore.add({ connection: this.connection, at: rounded(at), ...description });
  }
}

function rounded(milliseconds: number): number {
  return Math.max(0, roundTime(milliseconds));
}

import { parseJsonAsTyped } from "../../../base/json/codec.js";
import { type Json, valueAt } from "../../../base/json/value.js";
import type { Finding } from "../../../base/report/finding.js";
import { usageProblem } from "../../../base/report/problem.js";
import { MASK } from "../../../base/secrets/redact.js";
import type { TraceEvent } from "../../../wire/trace/events.js";
import { parseEvent } from "../../../wire/trace/parse-line.js";
import { eventLine } from "../../../wire/trace/trace-lines.js";
import type { Part, Row, RowStore } from "./row-store.js";
import type { RowSummary } from "./summary.js";

/** A message among a row's events: which event, and which member if its frame is a batch. */
export interface MessageIndex {
  event: number;
  index?: number;
}

/** All that is known of a row, masked. */
export interface RowDetail {
  summary: RowSummary;
  /** In the order of the wire. A frame has only its text, so that a large one travels once. */
  events: TraceEvent[];
  opening?: MessageIndex;
  answer?: MessageIndex;
  findings: Finding[];
  moreFindings: number;
  reason?: string;
  payload?: Json;
}

export function rowOf(rowStore: RowStore, id: number): Row {
  const row = rowStore.get(id);
  if (row) return row;
  throw usageProblem(
    "That row is no longer in the log.",
    "The oldest rows make room. To keep more, raise defaults.limit.uiLogBytes in workbench.config.yaml.",
  );
}

export function detailOf(rowStore: RowStore, row: Row): RowDetail {
  const { summary, findings = [], moreFindings = 0, reason, payload } = row;
  const events = row.events.toSorted((a, b) => a.seq - b.seq);
  const placeOf = (part?: Part): MessageIndex | undefined =>
    part && { event: events.indexOf(part.event), index: part.index };
  return {
    ...rowStore.redactor.data({ summary, findings, moreFindings, reason }),
    payload: payload === undefined ? undefined : rowStore.redactor.json(payload),
    events: events.map((event) => shown(rowStore, event)),
    opening: placeOf(row.opening),
    answer: placeOf(row.answer),
  };
}

function shown(rowStore: RowStore, event: TraceEvent): TraceEvent {
  const copy = masked(rowStore, event);
  if (copy.kind !== "frame") return copy;
  // A trace puts each message on one line, and the raw view should not.
  return copy.text.includes(MASK) ? { ...copy, parsed: undefined } : event;
}

/** An event's line in a trace file. */
export function lineOf({ redactor, limits }: RowStore, event: TraceEvent): string {
  // A copy, since reading a frame leaves its parsed form on it.
  return eventLine({ ...event }, event.connection, event.at, redactor, limits.nesting);
}

/** The event as a trace would give it back, so that the page and the file can never mask differently. */
export function masked(rowStore: RowStore, event: TraceEvent): TraceEvent {
  return parseEvent(lineOf(rowStore, event).trimEnd(), rowStore.limits.nesting) as TraceEvent;
}

/** A message of the client's as it was on the wire: not masked, and with each number as it was spelled. */
export function bodyOf({ limits }: RowStore, { event, index }: Part): Json | undefined {
  const value = parseJsonAsTyped(event.text, limits.nesting);
  return index === undefined ? value : valueAt(value, index);
}

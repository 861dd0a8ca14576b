import type { Level } from "../../../base/report/finding.js";
import type { ProblemData } from "../../../base/report/problem.js";

// The app imports this file too.

/** `response` answers no known request, `stray` is a frame that holds no message, and `http` carried none. */
export type RowKind =
  | "request"
  | "notification"
  | "response"
  | "stray"
  | "http"
  | "sse"
  | "oauth"
  | "open"
  | "stderr"
  | "exit"
  | "finding"
  | "view";

export type Topic = "initialize" | "tools" | "resources" | "prompts";

/** `open` and `closed` are for long-lived things: a stream or a subscription. */
export type Status =
  | "pending"
  | "open"
  | "closed"
  | "ok"
  | "inputRequired"
  | "cancelled"
  | "toolError"
  | "error"
  | "malformed"
  | "http"
  | "failed"
  | "unanswered";

/** A line of the log. It is small, since the app holds all of them. */
export interface RowSummary {
  /** Counts from 1, without gaps. */
  id: number;
  kind: RowKind;
  connection: number;
  /** Milliseconds since the log's `startedAt`. */
  at: number;
  from?: "client" | "server";
  /** Of a message between a tool's view and the page. */
  viewFrom?: "view" | "host";
  /** A method, an HTTP method or a step of a sign-in. */
  name?: string;
  /** What it is about: a tool and its arguments, a URL, a line of text. */
  subject?: string;
  topic?: Topic;
  status?: Status;
  /** A JSON-RPC error's code, an HTTP status, or how a process ended. */
  code?: number | string;
  durationMs?: number;
  /** Of the answer, or of the frame if it needs none. */
  bytes?: number;
  /** The level of its most severe finding. */
  level?: Level;
  /** A number for each of its errors and warnings. Rows with the same finding have the same number. */
  causes?: number[];
  /** Its failure was a step on the way to a connection, such as a probe for a newer revision. */
  isExpected?: true;
  isHousekeeping?: true;
  isResent?: true;
}

export interface LogState {
  /** On the clock of `Date.now()`. */
  startedAt: number;
  /** The rows before it were evicted. */
  firstId: number;
  /** The rows before it were cleared. */
  shownFrom: number;
  trace?: TraceState;
}

export interface TraceState {
  name: string;
  /** `waiting`: the file has no whole line yet. */
  phase: "reading" | "waiting" | "following" | "ended";
  /** Why the reading stopped early. */
  problem?: ProblemData;
  /** The last line, if only a part of it was there. */
  cutLine?: number;
  /** Set if frames came on a connection with no `open` line, so that no rule could be applied to them. */
  hasUnjudged?: true;
}

/** New rows, and new summaries of earlier ones. */
export interface RowBatch {
  state: LogState;
  rows: RowSummary[];
}

const FAILURES = new Set<Status | undefined>(["toolError", "error", "malformed", "http", "failed", "unanswered"]);

export function hasFailed({ status, isExpected }: RowSummary): boolean {
  return FAILURES.has(status) && !isExpected;
}

export function isProblemRow(row: RowSummary): boolean {
  return hasFailed(row) || row.level === "error" || row.level === "warning";
}

/** The name prefix of an uploaded trace. Any other name is a path in the project. */
export const UPLOAD_PREFIX = "upload:";

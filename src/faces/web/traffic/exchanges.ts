import { RecentMap } from "../../../base/util/recent-map.js";
import { headerIn } from "../../../wire/protocol/wire-rules/context.js";
import type { TransportName } from "../../../wire/target/target.js";
import type { TraceEvent } from "../../../wire/trace/events.js";
import type { RequestRow, Row } from "./row-store.js";
import { MOST_REMEMBERED, type RowWriter } from "./row-writer.js";

export type EventOf<Kind> = Extract<TraceEvent, { kind: Kind }>;

interface Exchange {
  request: EventOf<"http-request">;
  /** Absent until it is known what a POST carries. A batch has several. */
  rows?: Row[];
  status?: number;
  lastEventId?: string;
  /** It carries the answer to a server's request, so its end says nothing about that row. */
  isReply?: boolean;
}

const MOST_EVENTS_IN_ROW = 50;
const CLOSED_BY_CLIENT = /operation was aborted|the client hung up/;

/** Attaches each HTTP exchange to the row of the message that it carries, or else to its own row. */
export class Exchanges {
  readonly #open = new RecentMap<number | undefined, Exchange>(MOST_REMEMBERED);
  /** Requests whose stream ended before their answer, by the id under which it can be resumed. */
  readonly #resumable = new RecentMap<string | undefined, Row[]>(MOST_REMEMBERED);

  constructor(
    private readonly writer: RowWriter,
    readonly transport: TransportName,
    /** On HTTP+SSE, every answer comes on one stream. */
    private readonly onOnlyStreamEnded: () => void,
  ) {}

  see(event: EventOf<"http-request" | "http-response" | "http-end" | "sse">): void {
    if (event.kind === "http-request") return void this.#begin(event);
    const exchange = this.#open.get(event.exchange);
    if (!exchange) return;
    const rows = this.#rowsOf(exchange);
    if (event.kind === "sse") exchange.lastEventId = /^id: ?(.+)/m.exec(event.text)?.[1] ?? exchange.lastEventId;
    // A stream's keep-alive comments would make one row grow for ever.
    if (event.kind === "sse" && rows.some(isFull)) {
      const subject = this.writer.brief(event.text);
      return void this.writer.add(event, { kind: "sse", from: "server", subject, isHousekeeping: true });
    }
    for (const row of rows) {
      if (event.kind === "http-response") this.#responded(row, exchange, event.status);
      else if (event.kind === "http-end") this.#ended(row, exchange, event.error);
      this.writer.attach(row, event, rows.length);
    }
    if (event.kind !== "http-end") return;
    this.#open.delete(event.exchange);
    const { lastEventId } = exchange;
    if (lastEventId !== undefined && rows.some(isUnanswered)) this.#resumable.set(lastEventId, rows);
  }

  /** Says which rows a frame of the client's has become. */
  carried(frame: EventOf<"frame">, rows: Row[], isReply: boolean): void {
    const exchange = this.#open.get(frame.exchange);
    if (!exchange) return;
    // In a recording, the response may have begun before the body was whole.
    if (!exchange.rows) for (const row of rows) this.writer.attach(row, exchange.request, rows.length);
    Object.assign(exchange, { rows, isReply });
  }

  /**
   * Claims a server frame that belongs only to its exchange: an error page, an error without the request's id, an
   * "Accepted". `answered` is the request whose id it has.
   */
  takesAsBody(frame: EventOf<"frame">, hasMessage: boolean, answered: Row | undefined): boolean {
    const exchange = this.#open.get(frame.exchange);
    if (!exchange) return false;
    exchange.lastEventId = frame.eventId ?? exchange.lastEventId;
    const { request, status = 200 } = exchange;
    const rows = this.#rowsOf(exchange);
    const isReceipt = !hasMessage && (status === 202 || (this.transport === "sse" && request.method === "POST"));
    const isBody = status < 300 ? isReceipt : !answered || !rows.includes(answered);
    if (!isBody || rows.some(isFull)) return false;
    for (const row of rows) this.writer.attach(row, frame, rows.length);
    return true;
  }

  /** The request of the client's that this frame's exchange carried. */
  requestOf(frame: EventOf<"frame">): RequestRow | undefined {
    const { rows, isReply } = this.#open.get(frame.exchange) ?? {};
    return frame.from === "server" && !isReply ? rows?.find((row): row is RequestRow => "key" in row) : undefined;
  }

  /** The rows of those that have not ended. */
  get openRows(): Row[] {
    return this.#open.values().flatMap((exchange) => this.#rowsOf(exchange));
  }

  #begin(request: EventOf<"http-request">): void {
    const lastEventId = headerIn(request.headers, "last-event-id");
    const resumed = this.#resumable.get(lastEventId)?.filter(isUnanswered) ?? [];
    const exchange: Exchange = { request, lastEventId, rows: resumed.length > 0 ? resumed : undefined };
    this.#open.set(request.exchange, exchange);
    for (const row of resumed) {
      Object.assign(row.summary, { status: "pending", durationMs: undefined });
      row.reason = undefined;
      this.writer.attach(row, request, resumed.length);
    }
    if (request.method !== "POST") this.#rowsOf(exchange);
  }

  #rowsOf(exchange: Exchange): Row[] {
    if (exchange.rows) return exchange.rows;
    const { request } = exchange;
    const [name, subject] = [this.writer.brief(request.method), this.writer.brief(request.url)];
    const row = this.writer.add(request, { kind: "http", from: "client", name, subject, status: "pending" });
    row.isContext = true;
    exchange.rows = [row];
    return exchange.rows;
  }

  #responded(row: Row, exchange: Exchange, code: number): void {
    const { summary } = row;
    const { method } = exchange.request;
    exchange.status = code;
    if (code >= 300) {
      this.writer.settle(row, { status: "http", code });
      // A redirect is followed, and a server need offer neither a GET stream nor a DELETE.
      const isOptional =
        code === 405 && summary.kind === "http" && method !== "POST" && this.transport === "streamable-http";
      if (code < 400 || isOptional) this.writer.excuse(row);
    } else if (summary.kind === "http" && method === "GET") summary.status = "open";
    else if (summary.kind === "http") this.writer.settle(row, { status: "ok", code });
  }

  #ended(row: Row, { request, status, isReply }: Exchange, error: string | undefined): void {
    const { summary } = row;
    const isByClient = error !== undefined && CLOSED_BY_CLIENT.test(error);
    const isOnlyStream = this.transport === "sse" && request.method === "GET";
    if (summary.kind === "http") row.isContext = false;
    if (isOnlyStream && summary.status === "open") this.onOnlyStreamEnded();
    if (status === undefined && !isByClient) {
      const isOver = summary.status === "cancelled" || (summary.kind === "http" && summary.status === "closed");
      if (!isOver) this.writer.settle(row, { status: "failed" }, error);
    } else if (!isReply && (this.transport !== "sse" || isOnlyStream)) {
      this.writer.giveUp([row], isByClient ? "cancelled" : "unanswered", error);
    }
  }
}

function isUnanswered({ summary }: Row): boolean {
  return summary.status === "unanswered";
}

function isFull({ events }: Row): boolean {
  return events.length >= MOST_EVENTS_IN_ROW;
}

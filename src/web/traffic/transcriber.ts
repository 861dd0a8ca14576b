import type { Json, JsonObject } from "../../json/value.js";
import { type Message, messageIn } from "../../protocol/messages.js";
import { WireWatcher } from "../../protocol/watch-wire.js";
import { RecentMap } from "../../protocol/wire/recent-map.js";
import { type IdKey, keyOf } from "../../protocol/wire/scene.js";
import { type Finding, Findings, isAtLeast } from "../../report/finding.js";
import { readFrame, type TraceEvent } from "../../trace/events.js";
import { describeTarget, type TransportName } from "../../trace/target.js";
import { TrafficLog } from "../../trace/traffic-log.js";
import { brief, cancellationIn, HANDSHAKE_METHODS, outcomeOf, subjectOf, topicOf } from "./describe.js";
import type { Ledger, Part, Row } from "./ledger.js";
import type { RowSummary, Status } from "./summary.js";

type EventOf<Kind> = Extract<TraceEvent, { kind: Kind }>;
type Side = "client" | "server";

interface Exchange {
  request: EventOf<"http-request">;
  /** Absent until it is known what a POST carries. A batch has several. */
  rows?: Row[];
  status?: number;
  /** It carries our answer to the server's request, so its own outcome is not the row's. */
  isReply?: boolean;
}

const MOST_REMEMBERED = 10_000;
const MOST_EVENTS_IN_ROW = 50;
const MOST_FINDINGS_IN_ROW = 50;
/** What these agree on holds for the rest of the connection. */
const LASTING_METHODS = new Set([...HANDSHAKE_METHODS, "resources/subscribe", "logging/setLevel"]);
const CLOSED_BY_CLIENT = /operation was aborted|the client hung up/;

/** Turns the events of one connection into rows: it pairs answers with requests, and puts each finding in its place. */
export class Transcriber {
  /** Sees each request of the client's as its row is made. */
  onRequest: ((row: Row) => void) | undefined;
  // It stays empty: only its limits and its way of quoting are used.
  readonly #log: TrafficLog;
  readonly #watcher: WireWatcher;
  readonly #bySeq = new RecentMap<number, Row>(MOST_REMEMBERED);
  #asked = noRequests();
  #exchanges = new RecentMap<number, Exchange>(MOST_REMEMBERED);
  /** The steps towards a connection since the last one that succeeded. */
  #attempts: Row[] = [];
  #transport: TransportName = "stdio";
  #latestAt = 0;

  constructor(
    private readonly ledger: Ledger,
    private readonly connection: number,
  ) {
    this.#log = new TrafficLog(ledger.limits, ledger.redactor);
    this.#watcher = new WireWatcher(this.#log, new Findings(), (finding, seq) => this.#place(finding, seq));
  }

  see(event: TraceEvent): void {
    this.#latestAt = event.at;
    if (event.kind === "frame") this.#frame(event);
    else if (event.kind === "open") this.#open(event);
    else if (event.kind === "stderr") this.#row(event, { kind: "stderr", subject: brief(event.text, this.#log) });
    else if (event.kind === "oauth") this.#oauth(event);
    else if (event.kind === "exit") this.#exit(event);
    else if (event.kind === "http-request") this.#httpRequest(event);
    else this.#httpEvent(event);
    this.#watcher.see(event);
  }

  /** No more answers can come. Resolves when everything has been judged. */
  end(): Promise<void> {
    for (const exchange of this.#exchanges.values()) this.#giveUp(this.#rowsOf(exchange));
    this.#giveUp([...this.#asked.client.values(), ...this.#asked.server.values()]);
    // A check that fails is reported by the connection's own watcher.
    return this.#watcher.settled().catch(() => {});
  }

  #open(event: EventOf<"open">): void {
    void this.end();
    this.#asked = noRequests();
    this.#exchanges = new RecentMap(MOST_REMEMBERED);
    this.#transport = event.target.transport ?? "stdio";
    const subject = brief(describeTarget(event.target), this.#log);
    this.#row(event, { kind: "open", name: this.#transport, subject, topic: "initialize" }).isContext = true;
  }

  #exit(event: EventOf<"exit">): void {
    void this.end();
    const { code, signal } = event;
    // These are how a client stops a server, seen directly or through a shell.
    const isOrderly = signal === "SIGTERM" || signal === "SIGINT" || [0, 130, 143].includes(code ?? -1);
    const how = signal === null ? (code ?? undefined) : brief(signal, this.#log);
    this.#attempt(this.#row(event, { kind: "exit", status: isOrderly ? "closed" : "failed", code: how }));
  }

  #oauth(event: EventOf<"oauth">): void {
    const { step, method, url, status: code, error } = event;
    const status = error !== undefined ? "failed" : (code ?? 0) >= 400 ? "http" : "ok";
    const [name, subject] = [brief(step, this.#log), brief(`${method} ${url}`, this.#log)];
    const row = this.#row(event, { kind: "oauth", from: "client", name, subject, topic: "initialize", status, code });
    row.reason = error;
    this.#attempt(row);
  }

  #frame(frame: EventOf<"frame">): void {
    const value = readFrame(frame, this.ledger.limits.nesting);
    // The parsed form is several times the size of the text, and is made again when it is needed.
    const event = { ...frame, parsed: undefined };
    const bodies = value instanceof Error ? [] : Array.isArray(value) ? value : [value];
    const exchange = frame.exchange === undefined ? undefined : this.#exchanges.get(frame.exchange);
    const messages = bodies.map(messageIn);
    if (exchange && frame.from === "server" && this.#isPlainBody(exchange, messages)) {
      return void this.#body(event, this.#rowsOf(exchange));
    }
    const rows = messages.flatMap((message, index) => {
      const part = { event, index: Array.isArray(value) ? index : undefined };
      return message ? this.#message(message, part, bodies.length) : [];
    });
    if (rows.length === 0) rows.push(this.#stray(event));
    if (!exchange || frame.from === "server") return;
    exchange.rows = rows;
    exchange.isReply = messages[0]?.kind === "response";
    for (const row of rows) this.#attach(row, exchange.request, rows.length);
  }

  /** Whether it belongs to its exchange alone: an error page, an error without the request's id, an "Accepted". */
  #isPlainBody({ request, status = 200, rows = [] }: Exchange, [message]: (Message | undefined)[]): boolean {
    if (status < 300) return !message && (status === 202 || (this.#transport === "sse" && request.method === "POST"));
    const asked = message?.kind === "response" ? this.#asked.client.get(keyOf(message.id)) : undefined;
    return !asked || !rows.includes(asked);
  }

  #body(event: Part["event"], rows: Row[]): void {
    for (const row of rows.filter(({ events }) => events.length < MOST_EVENTS_IN_ROW)) {
      this.#attach(row, event, rows.length);
    }
  }

  #stray(event: Part["event"]): Row {
    const [subject, bytes] = [brief(event.text, this.#log), Buffer.byteLength(event.text)];
    const name = this.#transport === "stdio" ? (event.from === "server" ? "stdout" : "stdin") : undefined;
    const row = this.#row(event, { kind: "stray", from: event.from, name, subject, bytes });
    row.opening = { event };
    return row;
  }

  #message(message: Message, part: Part, shares: number): Row {
    const { event } = part;
    const { from, text } = event;
    if (message.kind === "response") return this.#response(message.id, message.body, part, shares);
    const { kind, method } = message;
    const about = { name: brief(method, this.#log), subject: subjectOf(message, text.length, this.#log) };
    const row = this.#row(event, { kind, from, ...about, topic: topicOf(message) }, shares);
    row.opening = part;
    if (message.kind === "request") this.#request(row, message.id, from);
    else {
      row.summary.bytes = shares === 1 ? Buffer.byteLength(text) : undefined;
      row.isContext = LASTING_METHODS.has(method);
      const cancellation = cancellationIn(message);
      const cancelled = cancellation && this.#asked[from].get(keyOf(cancellation.id));
      if (cancelled) this.#giveUp([cancelled], "cancelled", cancellation.reason);
    }
    return row;
  }

  #request(row: Row, id: Json, from: Side): void {
    const { summary } = row;
    summary.status = summary.name === "subscriptions/listen" ? "open" : "pending";
    row.isContext = true;
    // Its answer could no longer be told from that of the new request.
    const twin = this.#asked[from].get(keyOf(id));
    if (twin) this.#giveUp([twin]);
    this.#asked[from].set(keyOf(id), row);
    if (from === "server") return;
    this.onRequest?.(row);
    if (summary.topic === "initialize" && !summary.isHousekeeping) this.#attempt(row);
  }

  #response(id: Json | undefined, body: JsonObject, part: Part, shares: number): Row {
    const { event } = part;
    const bytes = shares === 1 ? Buffer.byteLength(event.text) : undefined;
    const asked = this.#asked[event.from === "client" ? "server" : "client"];
    const row = asked.get(keyOf(id));
    if (!row) {
      const subject = shares === 1 ? subjectOf({ method: "", params: body }, event.text.length, this.#log) : undefined;
      const alone = this.#row(
        event,
        { kind: "response", from: event.from, subject, bytes, ...outcomeOf(body) },
        shares,
      );
      alone.opening = part;
      return alone;
    }
    asked.delete(keyOf(id));
    this.ledger.bringBack(row);
    const { summary } = row;
    // An answer may cross its cancellation, and is then of no use to whoever asked.
    if (summary.status !== "cancelled") this.#settle(row, outcomeOf(body));
    summary.bytes = bytes;
    row.answer = part;
    row.isContext = LASTING_METHODS.has(summary.name ?? "") && !summary.isHousekeeping;
    this.#attach(row, event, shares);
    if (summary.status === "ok" && this.#attempts.includes(row)) this.#excuseAttempts();
    return row;
  }

  #httpRequest(request: EventOf<"http-request">): void {
    const exchange: Exchange = { request };
    this.#exchanges.set(request.exchange, exchange);
    if (request.method !== "POST") this.#rowsOf(exchange);
  }

  /** The rows of what an exchange carries, or else one of its own. */
  #rowsOf(exchange: Exchange): Row[] {
    if (exchange.rows) return exchange.rows;
    const { request } = exchange;
    const [name, subject] = [brief(request.method, this.#log), brief(request.url, this.#log)];
    const row = this.#row(request, { kind: "http", from: "client", name, subject, status: "pending" });
    row.isContext = true;
    exchange.rows = [row];
    return exchange.rows;
  }

  #httpEvent(event: EventOf<"http-response" | "http-end" | "sse">): void {
    const exchange = this.#exchanges.get(event.exchange);
    if (!exchange) return;
    const rows = this.#rowsOf(exchange);
    // A stream's keep-alive comments would make one row grow for ever.
    if (event.kind === "sse" && rows.some(({ events }) => events.length >= MOST_EVENTS_IN_ROW)) {
      this.#row(event, { kind: "sse", from: "server", subject: brief(event.text, this.#log), isHousekeeping: true });
      return;
    }
    for (const row of rows) {
      if (event.kind === "http-response") this.#responded(row, exchange, event.status);
      else if (event.kind === "http-end") this.#streamEnded(row, exchange, event.error);
      this.#attach(row, event, rows.length);
    }
    if (event.kind === "http-end") this.#exchanges.delete(event.exchange);
  }

  #responded(row: Row, exchange: Exchange, code: number): void {
    const { summary } = row;
    const { method } = exchange.request;
    exchange.status = code;
    if (code >= 300) {
      this.#settle(row, { status: "http", code });
      // A redirect is followed, and a server need offer neither a GET stream nor a DELETE.
      const isOptional = code === 405 && method !== "POST" && this.#transport === "streamable-http";
      if (code < 400 || isOptional) summary.isExpected = true;
    } else if (summary.kind === "http" && method === "GET") summary.status = "open";
    else if (summary.kind === "http") this.#settle(row, { status: "ok", code });
  }

  #streamEnded(row: Row, { request, status, isReply }: Exchange, error: string | undefined): void {
    const { summary } = row;
    const isCancelled = error !== undefined && CLOSED_BY_CLIENT.test(error);
    if (summary.kind === "http") {
      row.isContext = false;
      if (summary.status === "open" && this.#transport === "sse") this.#giveUp(this.#asked.client.values());
    }
    if (status === undefined && !isCancelled) {
      if (summary.status === "cancelled") return;
      this.#settle(row, { status: "failed" });
      row.reason = error;
    } else if (!isReply && (this.#transport !== "sse" || request.method !== "POST")) {
      // The request stays known, since its answer may yet come on a resumed stream.
      this.#giveUp([row], isCancelled ? "cancelled" : "unanswered", isCancelled ? undefined : error);
    }
  }

  /** Ends the wait of those rows that are waiting. */
  #giveUp(rows: Row[], status: Status = "unanswered", reason?: string): void {
    for (const row of rows) {
      const before = row.summary.status;
      if (before !== "pending" && before !== "open") continue;
      // A server may hold back a stream's headers until it has an event.
      const isLasting = before === "open" || (row.summary.kind === "http" && row.summary.name === "GET");
      this.#settle(row, { status: isLasting ? "closed" : status });
      row.reason = isLasting ? undefined : reason;
    }
  }

  #settle(row: Row, outcome: Pick<RowSummary, "status" | "code">): void {
    Object.assign(row.summary, outcome, { durationMs: rounded(this.#latestAt - row.summary.at) });
    row.reason = undefined;
    this.ledger.changed(row);
  }

  #attempt(row: Row): void {
    this.#attempts = [...this.#attempts.slice(-MOST_EVENTS_IN_ROW), row];
  }

  /** A refused probe, a 401 before a sign-in and metadata that was elsewhere are no faults once a handshake succeeds. */
  #excuseAttempts(): void {
    const attempts = this.#attempts.splice(0);
    this.#giveUp(attempts);
    for (const row of attempts.filter(({ summary }) => summary.status !== "ok")) {
      row.summary.isExpected = true;
      this.ledger.changed(row);
    }
  }

  #place(found: Finding, seq: number | undefined): void {
    const { rule, level, message, evidence } = found;
    const known = seq === undefined ? undefined : this.#bySeq.get(seq);
    const row =
      known ??
      this.ledger.add({
        ...this.#stamp(this.#latestAt),
        kind: "finding",
        name: rule,
        subject: brief(message, this.#log),
      });
    if (!this.ledger.holds(row)) return;
    // The row shows the frames itself, but not the place in a long one.
    const finding = known ? { ...found, evidence: evidence?.filter(({ label }) => label.startsWith("at /")) } : found;
    row.findings ??= [];
    if (row.findings.length < MOST_FINDINGS_IN_ROW) row.findings.push(finding);
    else row.moreFindings = (row.moreFindings ?? 0) + 1;
    if (isAtLeast(level, row.summary.level ?? "note")) row.summary.level = level;
    this.ledger.changed(row);
  }

  #row(event: TraceEvent, summary: Omit<RowSummary, "id" | "at" | "connection">, shares = 1): Row {
    const row = this.ledger.add({ ...this.#stamp(event.at), ...summary });
    this.#attach(row, event, shares);
    return row;
  }

  #attach(row: Row, event: TraceEvent, shares: number): void {
    this.ledger.attach(row, event, shares);
    if (event.kind === "frame" || event.kind === "http-request") this.#bySeq.set(event.seq, row);
  }

  #stamp(at: number): Pick<RowSummary, "at" | "connection"> {
    return { connection: this.connection, at: rounded(at) };
  }
}

/** Each side numbers its own requests. */
function noRequests(): Record<Side, RecentMap<IdKey, Row>> {
  return { client: new RecentMap(MOST_REMEMBERED), server: new RecentMap(MOST_REMEMBERED) };
}

function rounded(milliseconds: number): number {
  return Math.max(0, Math.round(milliseconds * 100) / 100);
}

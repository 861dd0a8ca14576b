import type { Json, JsonObject } from "../../../base/json/value.js";
import { type Finding, Findings } from "../../../base/report/finding.js";
import { type Message, messageIn } from "../../../wire/protocol/messages.js";
import { LISTEN } from "../../../wire/protocol/methods.js";
import { keyOf, OpenRequests } from "../../../wire/protocol/open-requests.js";
import { WireWatcher } from "../../../wire/protocol/watch-wire.js";
import type { Recording } from "../../../wire/protocol/wire-rules/judge.js";
import { describeTarget, type Target, type TransportName } from "../../../wire/target/target.js";
import { readFrame, type TraceEvent } from "../../../wire/trace/events.js";
import { cancellationIn, HANDSHAKE_METHODS, outcomeOf, subjectOf, topicOf } from "./describe.js";
import { type EventOf, Exchanges } from "./exchanges.js";
import type { Part, RequestRow, Row, RowStore } from "./row-store.js";
import { MOST_REMEMBERED, RowWriter } from "./row-writer.js";
import { hasFailed } from "./summary.js";

type Side = "client" | "server";

const MOST_ATTEMPTS = 50;
export const PINGS = new Set<string | undefined>(["ping", "server/discover"]);
/** What these requests negotiate applies to the rest of the connection. */
const LASTING_METHODS = new Set([...HANDSHAKE_METHODS, "resources/subscribe", "logging/setLevel"]);

/** Turns one connection's events into rows: it pairs answers with requests, and applies the wire rules. */
export class RowBuilder {
  /** Sees each request of the client's as its row is made. */
  onRequest: ((row: Row) => void) | undefined;
  readonly #writer: RowWriter;
  readonly #watcher: WireWatcher;
  #asked = noRequests();
  #exchanges: Exchanges;
  /** The steps towards a connection since the last one that succeeded. */
  #attempts: Row[] = [];
  #target: Target | undefined;
  #hasShakenHands = false;

  constructor(
    rowStore: RowStore,
    connection: number,
    private readonly recording?: Recording,
  ) {
    const writer = new RowWriter(rowStore, connection);
    this.#writer = writer;
    this.#watcher = new WireWatcher(writer.log, new Findings(), {
      recording,
      onFound: (found, seq) => writer.place(found, seq),
    });
    this.#exchanges = this.#exchangesOn("stdio");
  }

  /** The rules need to have seen the connection open. */
  get isJudging(): boolean {
    return this.#watcher.conversation !== undefined;
  }

  see(event: TraceEvent): void {
    const writer = this.#writer;
    writer.now = event.at;
    if (event.kind === "frame") this.#frame(event);
    else if (event.kind === "open") this.#open(event);
    else if (event.kind === "stderr") writer.add(event, { kind: "stderr", subject: writer.brief(event.text) });
    else if (event.kind === "oauth") this.#oauth(event);
    else if (event.kind === "exit") this.#exit(event);
    else this.#exchanges.see(event);
    this.#watcher.see(event);
  }

  /** For what the client finds by itself, which no rule reads from the wire. */
  note(finding: Finding): void {
    this.#writer.place(finding, undefined);
  }

  /** No more answers can come. Resolves when everything has been judged. */
  end(): Promise<void> {
    this.#writer.giveUp([...this.#exchanges.openRows, ...this.#asked.client.values(), ...this.#asked.server.values()]);
    // Only a check whose code cannot be loaded fails, and the rows are worth showing without it.
    return this.#watcher.settled().catch(() => {});
  }

  #exchangesOn(transport: TransportName): Exchanges {
    return new Exchanges(this.#writer, transport, () => this.#writer.giveUp(this.#asked.client.values()));
  }

  #open(event: EventOf<"open">): void {
    const { transport: name = "stdio" } = event.target;
    void this.end();
    [this.#asked, this.#target, this.#hasShakenHands] = [noRequests(), event.target, false];
    this.#exchanges = this.#exchangesOn(name);
    const subject = this.#writer.brief(describeTarget(event.target));
    this.#writer.add(event, { kind: "open", name, subject, topic: "initialize" }).isContext = true;
  }

  #exit(event: EventOf<"exit">): void {
    void this.end();
    const { code, signal } = event;
    // These are how a client stops a server, seen directly or through a shell.
    const isOrderly = signal === "SIGTERM" || signal === "SIGINT" || [0, 130, 143].includes(code ?? -1);
    const how = signal === null ? (code ?? undefined) : this.#writer.brief(signal);
    this.#attempt(this.#writer.add(event, { kind: "exit", status: isOrderly ? "closed" : "failed", code: how }));
  }

  #oauth(event: EventOf<"oauth">): void {
    const writer = this.#writer;
    const { step, method, url, status: code, error } = event;
    const status = error !== undefined ? "failed" : (code ?? 0) >= 400 ? "http" : "ok";
    const [name, subject] = [writer.brief(step), writer.brief(`${method} ${url}`)];
    const row = writer.add(event, { kind: "oauth", from: "client", name, subject, topic: "initialize", status, code });
    row.reason = error;
    this.#attempt(row);
  }

  #frame(frame: EventOf<"frame">): void {
    const value = readFrame(frame, this.#writer.rowStore.limits.nesting);
    // The parsed form is several times the size of the text, and is made again when it is needed.
    const event = { ...frame, parsed: undefined };
    const messages = (value instanceof Error ? [] : Array.isArray(value) ? value : [value]).map(messageIn);
    const [first] = messages;
    const isReply = first?.kind === "response";
    const answered = isReply ? this.#asked.client.answeredBy(first.id, this.#exchanges.requestOf(event)) : undefined;
    if (frame.from === "server" && this.#exchanges.takesAsBody(event, first !== undefined, answered)) return;
    const rows = messages.flatMap((message, index) => {
      const part = { event, index: Array.isArray(value) ? index : undefined };
      return message ? this.#message(message, part, messages.length) : [];
    });
    if (rows.length === 0) rows.push(this.#stray(event));
    if (frame.from === "client") this.#exchanges.carried(event, rows, isReply);
  }

  #stray(event: Part["event"]): Row {
    const { from, text } = event;
    const name = this.#exchanges.transport === "stdio" ? (from === "server" ? "stdout" : "stdin") : undefined;
    const subject = this.#writer.brief(text);
    const row = this.#writer.add(event, { kind: "stray", from, name, subject, bytes: Buffer.byteLength(text) });
    row.opening = { event };
    return row;
  }

  #message(message: Message, part: Part, shares: number): Row {
    if (message.kind === "response") return this.#response(message.id, message.body, part, shares);
    const writer = this.#writer;
    const { from, text } = part.event;
    const { kind, method } = message;
    const [name, subject] = [writer.brief(method), subjectOf(message, text.length, writer.log)];
    const row = writer.add(part.event, { kind, from, name, subject, topic: topicOf(message) }, shares);
    row.opening = part;
    if (message.kind === "request") return this.#request(row, message.id, from);
    row.summary.bytes = bytesOf(part);
    row.isContext = LASTING_METHODS.has(method);
    const cancellation = cancellationIn(message);
    const cancelled = cancellation && this.#asked[from].get(keyOf(cancellation.id));
    if (cancelled) writer.giveUp([cancelled], "cancelled", cancellation.reason);
    return row;
  }

  #request(row: Row, id: Json, from: Side): Row {
    const { summary } = row;
    summary.status = summary.name === LISTEN ? "open" : "pending";
    row.isContext = true;
    row.target = this.#target;
    // A trace does not say why a ping was sent.
    if (this.recording && this.#hasShakenHands && PINGS.has(summary.name)) markHousekeeping(row);
    const twin = this.#asked[from].add(Object.assign(row, { key: keyOf(id) }));
    // Either a retry, or the old request's answer could no longer be told from the new one's.
    if (twin && hasFailed(twin.summary)) this.#writer.excuse(twin);
    else if (twin) this.#writer.giveUp([twin]);
    if (from === "client") this.onRequest?.(row);
    // A ping beside an unanswered probe is part of finding the era.
    const isProbing = summary.name === "ping" && this.#attempts.some((attempt) => attempt.summary.status === "pending");
    if (summary.topic === "initialize" || isProbing) this.#attempt(row);
    return row;
  }

  #response(id: Json | undefined, body: JsonObject, part: Part, shares: number): Row {
    const writer = this.#writer;
    const { event } = part;
    const asked = this.#asked[event.from === "client" ? "server" : "client"];
    const row = asked.answeredBy(id, this.#exchanges.requestOf(event));
    if (!row) {
      const subject = subjectOf({ method: "", params: body }, event.text.length, writer.log);
      const about = { from: event.from, subject, bytes: bytesOf(part), ...outcomeOf(body) };
      return Object.assign(writer.add(event, { kind: "response", ...about }, shares), { opening: part });
    }
    asked.answer(row);
    writer.rowStore.bringBack(row);
    const { summary } = row;
    // An answer may arrive after its cancellation, and is then ignored.
    if (summary.status !== "cancelled") writer.settle(row, outcomeOf(body));
    summary.bytes = bytesOf(part);
    row.answer = part;
    row.isContext = LASTING_METHODS.has(summary.name ?? "") && !summary.isHousekeeping;
    writer.attach(row, event, shares);
    if (summary.status === "ok" && summary.topic === "initialize" && this.#attempts.includes(row))
      this.#excuseAttempts();
    return row;
  }

  #attempt(row: Row): void {
    this.#attempts = [...this.#attempts.slice(-MOST_ATTEMPTS), row];
  }

  /** A refused probe, a 401 before a sign-in and a failed metadata lookup are not faults once a handshake succeeds. */
  #excuseAttempts(): void {
    this.#hasShakenHands = true;
    const attempts = this.#attempts.splice(0);
    this.#writer.giveUp(attempts);
    for (const row of attempts) if (hasFailed(row.summary)) this.#writer.excuse(row);
  }
}

export function markHousekeeping({ summary }: Row): void {
  Object.assign(summary, { isHousekeeping: true, topic: undefined });
}

/** Each side numbers its own requests. */
function noRequests(): Record<Side, OpenRequests<RequestRow>> {
  return { client: new OpenRequests(MOST_REMEMBERED), server: new OpenRequests(MOST_REMEMBERED) };
}

/** A member of a batch has no size of its own. */
function bytesOf({ event, index }: Part): number | undefined {
  return index === undefined ? Buffer.byteLength(event.text) : undefined;
}

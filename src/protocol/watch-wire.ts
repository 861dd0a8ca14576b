import { NestingError, stringifyJson } from "../json/codec.js";
import { isObject, type Json } from "../json/value.js";
import type { Findings } from "../report/finding.js";
import { type Frame, readFrame, type TrafficEntry } from "../trace/events.js";
import type { TrafficLog } from "../trace/traffic-log.js";
import { messagesIn } from "./messages.js";
import { type RuleId, wireRule } from "./rules/index.js";

interface Exchange {
  method: string;
  url: string;
  isResuming: boolean;
  /** The method of the notification that it carries, if it carries one. */
  notification?: string;
  status?: number;
}

/** Applies the passive rules to traffic as it is logged. It needs nothing but the log, so it would read a trace too. */
export class WireWatcher {
  readonly #exercised = new Set<RuleId>();
  #transport: string | undefined;
  readonly #unanswered = new Set<Json>();
  readonly #exchanges = new Map<number | undefined, Exchange>();

  constructor(
    private readonly log: TrafficLog,
    private readonly findings: Findings,
  ) {}

  /** The rules that had something to judge. */
  get exercised(): ReadonlySet<RuleId> {
    return this.#exercised;
  }

  /** Resolves when all that was seen has been judged. */
  async settled(): Promise<void> {}

  see(entry: TrafficEntry): void {
    if (entry.kind === "frame") {
      if (entry.from === "client") this.#clientFrame(entry);
      else this.#serverFrame(entry);
    } else if (entry.kind === "open") {
      this.#transport = entry.target.transport;
      this.#unanswered.clear();
    } else if (entry.kind === "http-request") {
      const isResuming = entry.headers.some(([name]) => name.toLowerCase() === "last-event-id");
      this.#exchanges.set(entry.exchange, { method: entry.method, url: entry.url, isResuming });
    } else if (entry.kind === "http-response") {
      this.#httpResponse(entry);
    } else if (entry.kind === "http-end") {
      this.#exchanges.delete(entry.exchange);
    }
  }

  #clientFrame(frame: Frame): void {
    const value = readFrame(frame, this.log.limits.nesting);
    const exchange = this.#exchanges.get(frame.exchange);
    for (const message of value instanceof Error ? [] : messagesIn(value)) {
      if (message.kind === "request") this.#unanswered.add(message.id);
      else if (message.kind === "notification" && exchange) exchange.notification = message.method;
    }
  }

  #serverFrame(frame: Frame): void {
    const exchange = this.#exchanges.get(frame.exchange);
    if (exchange?.notification && exchange.status === 202 && this.#transport === "streamable-http") {
      this.#found("http/notification-accepted", `${exchange.notification} was answered with a body.`, frame);
    }
    // An HTTP error's body may be anything, and so may the body that acknowledges a notification.
    if ((exchange?.status ?? 200) !== 200 || exchange?.notification) return;
    const value = readFrame(frame, this.log.limits.nesting);
    const messages = value instanceof Error ? [] : messagesIn(value);
    if (value instanceof Error || messages.length === 0) {
      if (this.#transport !== "stdio" || value instanceof NestingError || frame.text.trim() === "") return;
      return void this.#found(
        "stdio/stdout-only-messages",
        "The server wrote to stdout what is not an MCP message.",
        frame,
      );
    }
    if (frame.invalidUtf8) this.#found("jsonrpc/utf8", "A message is not valid UTF-8.", frame);
    if (isObject(value) && value.jsonrpc !== "2.0") {
      this.#found("jsonrpc/version-field", 'A message lacks "jsonrpc": "2.0".', frame);
    }
    for (const message of messages) {
      if (message.kind !== "response") continue;
      const { id, body } = message;
      if ((body.result === undefined) === (body.error === undefined)) {
        const has = body.result === undefined ? "neither result nor error" : "both result and error";
        this.#found("jsonrpc/result-xor-error", `A response has ${has}.`, frame);
      }
      // An error may lack an id when the server could not read the request's.
      if (id === undefined || id === null ? body.error === undefined : !this.#unanswered.delete(id)) {
        this.#found("jsonrpc/response-id", "A response has an id that no open request has.", frame);
      }
    }
  }

  #httpResponse({ exchange: number, status, headers }: Extract<TrafficEntry, { kind: "http-response" }>): void {
    const exchange = this.#exchanges.get(number);
    if (!exchange) return;
    exchange.status = status;
    const header = (wanted: string): string | undefined => headers.find(([name]) => name.toLowerCase() === wanted)?.[1];
    const location = header("location");
    if (status >= 300 && status < 400 && location !== undefined) {
      const next = URL.canParse(location, exchange.url) ? new URL(location, exchange.url).href : location;
      return void this.#found("http/redirect", `${exchange.url} redirects (HTTP ${status}) to ${next}.`);
    }
    if (this.#transport !== "streamable-http") return;
    if (exchange.notification && status !== 202 && status < 400) {
      this.#found("http/notification-accepted", `${exchange.notification} was answered with HTTP ${status}.`);
    }
    // Refusals of credentials, rate limits and outages are not about what the endpoint offers.
    const isExcused = status === 405 || [401, 403, 409, 429].includes(status) || status > 501 || exchange.isResuming;
    const type = header("content-type");
    if (exchange.method === "GET" && !isExcused && !(status === 200 && /^text\/event-stream/i.test(type ?? ""))) {
      const what = status === 200 ? `content type ${stringifyJson(type ?? "")}` : `HTTP ${status}`;
      this.#found("http/get-stream-or-405", `GET on the endpoint was answered with ${what}.`);
    }
  }

  #found(id: RuleId, message: string, frame?: Frame): void {
    this.#exercised.add(id);
    const label = this.#transport === "stdio" ? "stdout" : "frame";
    this.findings.add(wireRule(id), { message, evidence: frame && [{ label, text: this.log.excerpt(frame.text) }] });
  }
}

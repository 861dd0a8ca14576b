import { NestingError } from "../../../base/json/codec.js";
import { type Json, objectAt, valueAt } from "../../../base/json/value.js";
import { Findings } from "../../../base/report/finding.js";
import { isProblem, Problem } from "../../../base/report/problem.js";
import { echoed, explainOutcome, onNearAnswer, tooDeep } from "../../../services/client/answers.js";
import { Backlog } from "../../../services/client/backlog.js";
import { Call } from "../../../services/client/call.js";
import { Listeners } from "../../../services/client/listeners.js";
import { type Message, messagesIn, type ServerMessage } from "../../../wire/protocol/messages.js";
import { OPENINGS } from "../../../wire/protocol/methods.js";
import { WireWatcher } from "../../../wire/protocol/watch-wire.js";
import type { Target } from "../../../wire/target/target.js";
import { type Frame, readFrame, type TrafficEntry } from "../../../wire/trace/events.js";
import type { TrafficLog } from "../../../wire/trace/traffic-log.js";
import { openTransport } from "../../../wire/transport/open.js";
import { within } from "../../../wire/transport/timers.js";
import type { HttpOutcome, Transport } from "../../../wire/transport/transport.js";
import { Answer, type Arrival, type HttpFacts } from "./answer.js";
import { FrameRecovery } from "./frame-recovery.js";
import { newLog, type Settings } from "./settings.js";

/** Arbitrary text to send, with its headers. */
export interface RawMessage {
  what: string;
  text: string;
  /** The id of the response to wait for. Without one, only the end of an HTTP exchange is waited for. */
  id?: Json;
  /** The other requests of a batch. Their results are waited for too. */
  otherIds?: Json[];
  headers?: Record<string, string>;
  /** Lines for the evidence, such as a header that was changed. */
  shown?: string[];
  timeoutMs?: number;
  /** Stops the wait, and closes an HTTP response. */
  signal?: AbortSignal;
  isStateless?: boolean;
  isRepeatable?: boolean;
  isNotification?: boolean;
}

// A stream should end soon after its response. Wait this long so that the wire rules can see it.
const STREAM_END_MS = 1000;
const MOST_STRAYS = 20;

/** One process or HTTP session. Unlike a real client it sends anything, and tolerates faulty answers. */
export class Peer {
  readonly log: TrafficLog;
  readonly findings = new Findings();
  readonly watcher: WireWatcher;
  readonly notifications = new Listeners<ServerMessage>();
  readonly requests = new Listeners<ServerMessage & { id: Json }>();
  /** Responses that match no request. */
  readonly strays: Arrival[] = [];
  /** Whether the server has sent any response at all. */
  hasSpoken = false;
  /** Whether any response had the id of a request. */
  repeatsIds = false;
  sessionId: string | undefined;
  ended: Problem | undefined;
  transport!: Transport;
  readonly #endings = new Listeners<Problem>();
  readonly #pending = new Map<string, (arrival: Arrival) => void>();
  readonly #usedIds = new Set<string>();
  readonly #http = new Map<number | undefined, HttpFacts>();
  readonly #streams = new Set<Promise<unknown>>();
  readonly #recovery = new FrameRecovery();
  readonly #backlog: Backlog;
  #closing: Promise<void> | undefined;

  static async open(target: Target, settings: Settings): Promise<Peer> {
    const peer = new Peer(settings);
    peer.transport = await openTransport(
      target,
      peer.log,
      {
        frame: (frame) => peer.#receive(frame),
        closed: (problem) => peer.#end(problem),
      },
      settings,
    );
    return peer;
  }

  private constructor(private readonly settings: Settings) {
    this.log = newLog(settings);
    this.#backlog = new Backlog(this.log.limits.unreadBytes);
    this.watcher = new WireWatcher(this.log, this.findings, { includesMinor: true });
    this.log.listen((entry) => this.#see(entry));
  }

  /** Never rejects: failures are part of the Answer. */
  send(message: RawMessage): Promise<Answer> {
    const { what, text, id, headers, isStateless, shown = [], timeoutMs = this.settings.timeoutMs } = message;
    const signals = [message.signal, this.settings.signal].filter((signal) => signal !== undefined);
    const maxTimeMs = Math.max(this.settings.maxTimeMs, timeoutMs);
    const call = new Call(what, { timeoutMs, maxTimeMs }, AbortSignal.any(signals));
    const [exchange, mark] = [new AbortController(), this.log.mark];
    const keys = id === undefined ? [] : [id, ...(message.otherIds ?? [])].map(String);
    return new Promise((resolve, reject) => {
      let isOpen = true;
      let sending: Promise<unknown> | undefined;
      const settle = (arrival: Arrival): void => {
        if (!isOpen) return;
        isOpen = false;
        for (const stop of stops) stop();
        if (!arrival.response) exchange.abort();
        else if (sending) this.#drain(sending, exchange);
        resolve(new Answer(what, { lines: shown, body: text }, arrival, this.log));
      };
      const stops = [
        () => call.end(),
        () => keys.map((key) => this.#pending.delete(key)),
        this.#endings.add((problem) => settle({ problem })),
        this.notifications.add(({ params }) => params.progressToken === `progress-${id}` && call.touch()),
      ];
      const refusal = call.failure ?? this.ended;
      if (refusal) return settle({ problem: refusal });
      call.onAbandon = (problem) => settle({ problem: this.#explain(problem, mark) });
      for (const key of keys) {
        this.#usedIds.add(key);
        this.#pending.set(key, (arrival) => {
          this.#pending.delete(key);
          if (arrival.response?.error || !keys.some((other) => this.#pending.has(other))) settle(arrival);
        });
      }
      const resumeWhile = (): boolean => isOpen && id !== undefined && !isStateless;
      // A server that wrongly opens a stream for a notification may never end it.
      const onStream = message.isNotification ? () => settle({}) : undefined;
      sending = this.transport
        .send(text, {
          headers,
          signal: exchange.signal,
          resumeWhile,
          onStream,
          isStateless,
          repeatable: message.isRepeatable,
        })
        .then(
          (outcome) => (outcome ? isOpen && settle(this.#arrivalOf(outcome, message)) : id === undefined && settle({})),
          (error: unknown) => (isProblem(error) ? settle({ problem: error }) : reject(error)),
        );
    });
  }

  /** Answers a request of the server's. */
  respond(text: string, headers: Record<string, string> | undefined): void {
    if (this.ended) return;
    const flood = this.#backlog.add(text, this.transport.send(text, { headers, repeatable: true, isAnswer: true }));
    if (flood) this.#end(flood);
  }

  /** Resolves when the server has gone. */
  ending(): Promise<Problem> {
    return new Promise((resolve) => (this.ended ? resolve(this.ended) : this.#endings.add(resolve)));
  }

  close(headers?: Record<string, string>): Promise<void> {
    this.#closing ??= (async () => {
      await Promise.all(this.#streams);
      this.#end(new Problem({ code: "cancelled", message: "The connection was closed." }));
      await this.transport.close(headers);
      await this.watcher.settled();
    })();
    return this.#closing;
  }

  #drain(sending: Promise<unknown>, exchange: AbortController): void {
    const drained = within(STREAM_END_MS, sending).then(() => {
      exchange.abort();
      this.#streams.delete(drained);
    });
    this.#streams.add(drained);
  }

  #see(entry: TrafficEntry): void {
    this.watcher.see(entry);
    if (entry.kind !== "http-response") return;
    this.#http.set(entry.exchange, entry);
    this.sessionId ??= entry.headers.find(([name]) => name.toLowerCase() === "mcp-session-id")?.[1];
  }

  #receive(frame: Frame): void {
    const value = readFrame(frame, this.log.limits.nesting);
    if (value instanceof NestingError) {
      // It is only nested too deeply, so the built-in parser can still read its id.
      const id = valueAt(JSON.parse(frame.text), "id");
      if (typeof id !== "object") this.#pending.get(String(id))?.({ problem: tooDeep(value) });
      return;
    }
    const messages: Message[] =
      value instanceof Error
        ? messagesIn(this.#recovery.take(frame.text) ?? null).filter(({ kind }) => kind === "response")
        : messagesIn(value);
    if (messages.length === 0)
      onNearAnswer(frame, this.log, (id, problem) => this.#pending.get(String(id))?.({ problem }));
    for (const message of messages) {
      if (message.kind === "notification") this.notifications.emit(message);
      else if (message.kind === "response")
        this.#deliver(message.id, { response: message.body, http: this.#httpOf(frame) });
      else if (OPENINGS.has(message.method) && !this.hasSpoken) this.#end(echoed(message.method));
      else this.requests.emit(message);
    }
  }

  /** Matches an id of the wrong type too, and any id from a server that never echoes them. */
  #deliver(id: Json | undefined, arrival: Arrival): void {
    this.hasSpoken = true;
    const key = id === undefined || id === null ? undefined : String(id);
    if (key !== undefined && this.#usedIds.has(key)) {
      this.repeatsIds = true;
      return void this.#pending.get(key)?.(arrival);
    }
    const [oldest] = this.repeatsIds ? [] : this.#pending.values();
    if (oldest) oldest(arrival);
    else if (this.strays.length < MOST_STRAYS) this.strays.push(arrival);
  }

  #httpOf({ exchange }: Frame): HttpFacts | undefined {
    return this.transport.name === "streamable-http" ? this.#http.get(exchange) : undefined;
  }

  /** The exchange has ended. A response in its body is the answer, whatever its id. */
  #arrivalOf(outcome: HttpOutcome, { what, id }: RawMessage): Arrival {
    const { body, status, headers } = outcome;
    const http = this.#http.get(body?.exchange) ?? {
      exchange: 0,
      status,
      headers: Object.entries(headers).map(([name, value]): [string, string] => [name, String(value)]),
    };
    const value = body && readFrame(body, this.log.limits.nesting);
    const json = value instanceof Error ? undefined : value;
    const isResponse = valueAt(json, "jsonrpc") !== undefined && (objectAt(json, "error") ?? objectAt(json, "result"));
    if (isResponse) return { response: objectAt(json), http };
    return { body: body?.text, http, problem: explainOutcome(what, id, outcome, this.log) };
  }

  #explain(problem: Problem, mark: number): Problem {
    const frames = this.log
      .since(mark)
      .flatMap((entry) => (entry.kind === "frame" && entry.from === "server" ? entry.text : []));
    const isWorthShowing = problem.code === "timeout" && frames.length > 0;
    const text = frames
      .slice(-3)
      .map((frame) => this.log.excerpt(frame, 300))
      .join("\n");
    const evidence = [
      ...(isWorthShowing ? [{ label: "received instead", text }] : []),
      ...(this.transport.unfinishedOutput?.() ?? []),
      ...this.log.stderrSince(mark),
    ];
    return new Problem({ ...problem.data, evidence });
  }

  #end(problem: Problem): void {
    this.ended ??= problem;
    this.#endings.emit(this.ended);
  }
}

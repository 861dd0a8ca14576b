import { isPlainJson, NestingError, stringifyJson } from "../../base/json/codec.js";
import type { Json, JsonObject } from "../../base/json/value.js";
import { isProblem, Problem } from "../../base/report/problem.js";
import { RecentMap } from "../../base/util/recent-map.js";
import { messagesIn, type ServerMessage } from "../../wire/protocol/messages.js";
import { isRepeatable, OPENINGS } from "../../wire/protocol/methods.js";
import type { Target } from "../../wire/target/target.js";
import { type Frame, readFrame } from "../../wire/trace/events.js";
import type { TrafficLog } from "../../wire/trace/traffic-log.js";
import { openTransport } from "../../wire/transport/open.js";
import type { HttpOutcome, Startup, Transport } from "../../wire/transport/transport.js";
import { echoed, explainOutcome, onNearAnswer, readAnswer, tooDeep } from "./answers.js";
import { Backlog } from "./backlog.js";
import type { Call } from "./call.js";
import { Listeners } from "./listeners.js";
import { UnusableFrames } from "./unusable.js";

/** A request or notification, ready for its revision. */
export interface Outgoing {
  method: string;
  params?: Json;
  headers?: Record<string, string>;
  /** In the stateless era a closed HTTP response is the cancellation, and no stream can be resumed. */
  isStateless?: boolean;
}

export interface ChannelListener {
  notification(message: ServerMessage): void;
  /** Returns whether the request will be answered. */
  request(id: Json, message: ServerMessage): boolean;
}

export interface CloseOptions {
  /** Give a stdio server the whole of `exitMs` to exit, even if no tool was called. */
  isPatient?: boolean;
}

interface Pending {
  id: number;
  outgoing: Outgoing;
  mark: number;
  call: Call;
  /** Closes its HTTP response. */
  response: AbortController | undefined;
  resolve(result: JsonObject): void;
  reject(failure: unknown): void;
}

// A cancellation is best-effort, and a stream should end soon after its answer: neither is worth a long wait.
const GRACE_MS = 1000;
const MOST_ABANDONED = 10_000;

/** JSON-RPC over a transport: pairs answers with requests, and settles every request whatever happens. */
export class Channel {
  /** Why nothing more can be sent, once the channel has ended. */
  ended: Problem | undefined;
  readonly endings = new Listeners<Problem>();
  #transport: Transport | undefined;
  #unusable: UnusableFrames;
  readonly #backlog: Backlog;
  #lastId = 0;
  #hasCalledTool = false;
  readonly #pending = new Map<Json | undefined, Pending>();
  readonly #abandoned = new RecentMap<Json | undefined, true>(MOST_ABANDONED);
  readonly #courtesies = new Set<Promise<unknown>>();

  constructor(
    readonly log: TrafficLog,
    private readonly listener: ChannelListener,
  ) {
    this.#unusable = new UnusableFrames(log);
    this.#backlog = new Backlog(log.limits.unreadBytes);
  }

  get transport(): Transport {
    if (!this.#transport) throw new Error("The channel has not been opened.");
    return this.#transport;
  }

  /** The id that the next request will get. */
  get nextId(): number {
    return this.#lastId + 1;
  }

  /** Opens a transport, replacing any previous one. */
  async open(target: Target, startup?: Startup): Promise<void> {
    await this.close(undefined, { isPatient: true });
    this.#transport = await openTransport(
      target,
      this.log,
      {
        frame: (frame) => this.#receive(frame),
        closed: (problem) => this.#end(problem),
      },
      startup,
    );
    this.ended = undefined;
  }

  request(outgoing: Outgoing, call: Call): Promise<JsonObject> {
    return new Promise((resolve, reject) => {
      const refusal = call.failure ?? this.ended;
      if (refusal) return reject(refusal);
      const { method, params } = outgoing;
      this.#hasCalledTool ||= method === "tools/call";
      const id = ++this.#lastId;
      const message: JsonObject =
        params === undefined ? { jsonrpc: "2.0", id, method } : { jsonrpc: "2.0", id, method, params };
      const isPlain = isPlainJson(message, this.log.limits.nesting);
      const frame = isPlain ? JSON.stringify(message) : stringifyJson(message);
      const response = this.transport.name === "stdio" ? undefined : new AbortController();
      const pending: Pending = { id, outgoing, mark: this.log.mark, call, response, resolve, reject };
      this.#pending.set(id, pending);
      call.onAbandon = (failure) => this.#abandon(pending, failure);
      if (response) this.#post(frame, pending, response.signal);
      else
        void this.transport.send(frame, { parsed: isPlain ? message : undefined, isOneOfMany: this.#pending.size > 1 });
    });
  }

  /** Rejects if the server refuses the notification, as only HTTP can. */
  async notify({ method, params, headers }: Outgoing, signal?: AbortSignal): Promise<void> {
    if (this.ended) throw this.ended;
    const frame = stringifyJson({ jsonrpc: "2.0", method, params });
    // A server that wrongly opens a stream has accepted it all the same, and may never end that stream.
    const outcome = await new Promise<HttpOutcome | undefined>((resolve, reject) => {
      const onStream = (): void => resolve(undefined);
      this.transport.send(frame, { headers, signal, repeatable: true, onStream }).then(resolve, reject);
    });
    if (outcome && outcome.status >= 300) throw explainOutcome(method, undefined, outcome, this.log);
  }

  /** Answers a request of the server's. If that fails, the request that is waiting on it says so. */
  respond(id: Json, outcome: { result: Json } | { error: JsonObject }, headers?: Record<string, string>): void {
    if (this.ended) return;
    const text = stringifyJson({ jsonrpc: "2.0", id, ...outcome });
    const flood = this.#backlog.add(text, this.transport.send(text, { headers, isAnswer: true }));
    if (flood) this.#end(flood);
  }

  async close(headers?: Record<string, string>, { isPatient }: CloseOptions = {}): Promise<void> {
    this.#end(new Problem({ code: "closed", message: "The connection was closed." }));
    if (this.#courtesies.size > 0) await Promise.all(this.#courtesies);
    await this.#transport?.close(headers, !isPatient && !this.#hasCalledTool);
  }

  #post(frame: string, pending: Pending, signal: AbortSignal): void {
    const {
      id,
      outgoing: { method, headers, isStateless },
    } = pending;
    const resumeWhile = (): boolean => !isStateless && this.#pending.has(id);
    this.transport.send(frame, { headers, signal, resumeWhile, repeatable: isRepeatable(method), isStateless }).then(
      (outcome) => outcome && this.#pending.has(id) && this.#settle(id, explainOutcome(method, id, outcome, this.log)),
      (error: unknown) => (isProblem(error) ? this.#settle(id, error) : pending.reject(error)),
    );
  }

  #settle(id: Json | undefined, answer: JsonObject | Problem): void {
    const pending = this.#pending.get(id);
    if (!pending) return;
    this.#pending.delete(id);
    pending.call.onAbandon = undefined;
    if (pending.response) closeSoon(pending.response);
    if (answer instanceof Problem) pending.reject(answer);
    else pending.resolve(answer);
  }

  #abandon({ id, outgoing: { method, headers, isStateless }, mark, response }: Pending, failure: Problem): void {
    this.#settle(id, failure.code === "timeout" ? this.#explain(failure, id, mark) : failure);
    this.#abandoned.set(id, true);
    if (response && isStateless) response.abort();
    else if (!OPENINGS.has(method)) this.#cancel(id, failure, headers);
  }

  #cancel(requestId: number, { message }: Problem, headers: Outgoing["headers"]): void {
    const notification = { method: "notifications/cancelled", params: { requestId, reason: message }, headers };
    const sent = this.notify(notification, AbortSignal.timeout(GRACE_MS))
      .catch(() => {})
      .finally(() => this.#courtesies.delete(sent));
    this.#courtesies.add(sent);
  }

  #receive(frame: Frame): void {
    const value = readFrame(frame, this.log.limits.nesting);
    if (value instanceof NestingError) {
      // It is only nested too deeply, so the built-in parser can still read its id.
      this.#settle((JSON.parse(frame.text) as JsonObject).id, tooDeep(value));
      return;
    }
    if (value instanceof Error) onNearAnswer(frame, this.log, (id, problem) => this.#settle(id, problem));
    const messages = value instanceof Error ? [] : messagesIn(value);
    if (messages.length === 0) this.#unusable.add(frame.text);
    for (const message of messages) {
      if (message.kind === "notification") this.listener.notification(message);
      else if (message.kind === "response") this.#answered(message.id, message.body, frame);
      else if (this.#isEcho(message.id, message.method)) this.#settle(message.id, echoed(message.method));
      else if (!this.listener.request(message.id, message)) this.#unusable.add(frame.text);
    }
  }

  /** Only a client opens a connection, so such a request from the server is an echo of ours. */
  #isEcho(id: Json, method: string): boolean {
    return OPENINGS.has(method) && this.#pending.get(id)?.outgoing.method === method;
  }

  #answered(id: Json | undefined, response: JsonObject, frame: Frame): void {
    const pending = this.#pending.get(id);
    if (pending) this.#settle(id, readAnswer(pending.outgoing.method, response, this.log));
    else if (this.#abandoned.get(id)) this.#abandoned.delete(id);
    else this.#unusable.add(frame.text, id ?? null);
  }

  #end(problem: Problem): void {
    const wasOpen = !this.ended;
    this.ended ??= problem;
    for (const { id, mark } of [...this.#pending.values()]) this.#settle(id, this.#explain(problem, id, mark));
    if (wasOpen) this.endings.emit(problem);
  }

  #explain(problem: Problem, id: number, mark: number): Problem {
    return this.#unusable.explain(problem, id, mark, this.transport.unfinishedOutput?.() ?? []);
  }
}

/** A separate function, so that the timer's closure does not keep the request and its result alive. */
function closeSoon(response: AbortController): void {
  setTimeout(() => response.abort(), GRACE_MS).unref();
}

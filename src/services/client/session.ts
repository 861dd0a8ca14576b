import { type Json, type JsonObject, objectAt } from "../../base/json/value.js";
import type { FindingDetails, Findings } from "../../base/report/finding.js";
import { isProblem, Problem } from "../../base/report/problem.js";
import { type ServerMessage, TASKS_EXTENSION } from "../../wire/protocol/messages.js";
import { clientCapabilityFor, declares, isRepeatable } from "../../wire/protocol/methods.js";
import { LATEST_HANDSHAKE, STATELESS } from "../../wire/protocol/revisions.js";
import type { RuleId } from "../../wire/protocol/rules/index.js";
import { isHttpTarget, type Target } from "../../wire/target/target.js";
import type { TrafficLog } from "../../wire/trace/traffic-log.js";
import { holdingServer } from "../../wire/transport/started/holds.js";
import type { Access } from "./access.js";
import { Call, type CallOptions, type Timeouts } from "./call.js";
import { Channel, type CloseOptions } from "./channel.js";
import { type Identity, versionHeader, withEnvelope } from "./envelope.js";
import { type Fixtures, hasFixtureFor, type Reply, replyTo } from "./fixtures.js";
import { Listeners } from "./listeners.js";
import { negotiate, type ProtocolChoice } from "./negotiate.js";
import { type NegotiatedInfo, Opening } from "./opening.js";
import { PendingQuestions, type Responder, type Responders } from "./responders.js";

export interface SessionSettings extends Timeouts {
  identity: Identity;
  fixtures: Fixtures;
  responders?: Responders;
  startupTimeoutMs: number;
  signal?: AbortSignal;
  onlyAsked?: boolean;
  /** The user wrote the extensions to declare, so that of tasks is not added. */
  hasOwnExtensions?: boolean;
}

/** A channel with an agreed revision. It adds envelopes, answers the server's requests, and renews expired sessions. */
export class Session {
  readonly channel: Channel;
  readonly notifications = new Listeners<ServerMessage>();
  /** What the server asks of the client, whether as a request or as `input_required`. */
  readonly requests = new Listeners<ServerMessage>();
  /** What has to be sent again to a new session, such as the log level. */
  readonly restorers = new Set<() => Promise<unknown>>();
  readonly #calls = new Set<Call>();
  readonly #pendingQuestions = new PendingQuestions();
  #agreement: NegotiatedInfo | undefined;
  #access: Access | undefined;
  /** Absent after a renewal that failed, so that the next request tries again. */
  #renewal: Promise<void> | undefined = Promise.resolve();
  #generation = 0;

  constructor(
    readonly log: TrafficLog,
    readonly findings: Findings,
    readonly settings: SessionSettings,
  ) {
    // The listener is in place before the first byte, since a server may speak first.
    this.channel = new Channel(log, {
      notification: (message) => this.notifications.emit(message),
      request: (id, message) => this.#onRequest(id, message),
    });
    this.notifications.add((message) => this.#pendingQuestions.notified(message));
  }

  get agreement(): NegotiatedInfo {
    if (!this.#agreement) throw new Error("The session has not been opened.");
    return this.#agreement;
  }

  get isStateless(): boolean {
    return this.#agreement?.protocolVersion === STATELESS;
  }

  async open(target: Target, choice: ProtocolChoice): Promise<void> {
    if (isHttpTarget(target) && target.oauth) {
      this.#access = new (await import("./access.js")).Access(target, this.channel, this.settings);
    }
    const reached = this.#access?.target ?? target;
    // After a sign-in the opening starts again, and so does its deadline.
    const open = async (): Promise<NegotiatedInfo> => {
      await this.channel.open(reached, this.settings);
      return negotiate(this.#opening(), reached, choice);
    };
    this.#agreement = await holdingServer(target, () => this.#access?.attempt(open) ?? open());
    const { identity, hasOwnExtensions } = this.settings;
    const servesTasks = this.isStateless && declares(this.#agreement.serverCapabilities, "extensions", TASKS_EXTENSION);
    if (servesTasks && !hasOwnExtensions) {
      const extensions = { ...objectAt(identity.capabilities, "extensions"), [TASKS_EXTENSION]: {} };
      identity.capabilities = { ...identity.capabilities, extensions };
    }
  }

  /** Goes on as if the handshake had succeeded, to learn what the server answers all the same. */
  assumeOpen(): void {
    this.#agreement = {
      protocolVersion: LATEST_HANDSHAKE,
      serverCapabilities: { tools: {}, resources: {}, prompts: {} },
    };
  }

  /** Starts the timeout of one call, which the caller has to `end`. */
  begin(what: string, options: CallOptions): Call {
    const timeoutMs = options.timeoutMs ?? this.settings.timeoutMs;
    const maxTimeMs = options.maxTimeMs ?? Math.max(this.settings.maxTimeMs, options.timeoutMs ?? 0);
    const call = new Call(what, { timeoutMs, maxTimeMs }, options.signal ?? this.settings.signal);
    this.#calls.add(call);
    return call;
  }

  end(call: Call): void {
    this.#calls.delete(call);
    call.end();
    this.#pendingQuestions.callEnded(call, call.failure !== undefined || this.channel.ended !== undefined);
  }

  /** Runs `work` under the timeout of one call. */
  async during<T>(what: string, options: CallOptions, work: (call: Call) => Promise<T>): Promise<T> {
    const call = this.begin(what, options);
    try {
      return await work(call);
    } finally {
      this.end(call);
    }
  }

  /** One request with its own timeout. */
  ask(method: string, params?: Json, options: CallOptions = {}): Promise<JsonObject> {
    return this.during(method, options, (call) => this.send(method, params, call));
  }

  send(method: string, params: Json | undefined, call: Call, headers?: Record<string, string>): Promise<JsonObject> {
    // There is neither a sign-in nor a session that could expire.
    if (this.channel.transport.name === "stdio") return this.sendOnce(method, params, call, headers);
    return this.withAccess(() => this.#sendInSession(method, params, call, headers), call);
  }

  /** Runs `work`, and again after a sign-in if the server refuses it for lack of one. */
  withAccess<T>(work: () => Promise<T>, call: Call): Promise<T> {
    return this.#access?.attempt(work, call) ?? work();
  }

  async #sendInSession(
    method: string,
    params: Json | undefined,
    call: Call,
    headers?: Record<string, string>,
  ): Promise<JsonObject> {
    if (this.#generation > 0) await this.#renewed();
    const generation = this.#generation;
    try {
      return await this.sendOnce(method, params, call, headers);
    } catch (error) {
      if (!isProblem(error, "session-expired")) throw error;
      // If several requests hit the same expiry, the first renews the session for all.
      if (generation === this.#generation) this.#renewal = undefined;
      await this.#renewed();
      if (isRepeatable(method)) return this.sendOnce(method, params, call, headers);
      const help = `A new session is open. ${method} was not sent again, because it may have side effects.`;
      throw new Problem({ ...error.data, help });
    }
  }

  sendOnce(
    method: string,
    params: Json | undefined,
    call: Call,
    headers?: Record<string, string>,
  ): Promise<JsonObject> {
    const outgoing = withEnvelope(method, params, this.agreement.protocolVersion, this.settings.identity);
    if (headers) outgoing.headers = { ...outgoing.headers, ...headers };
    return this.channel.request(outgoing, call);
  }

  /** The host's answer to something that a result or a task of this call asks for. */
  async reply(message: ServerMessage, call: Call): Promise<Reply> {
    this.requests.emit(message);
    const responder = this.#responderFor(message);
    if (!responder) return this.#cannedReply(message);
    const reply = await call.withClockPaused((abandoned) => {
      abandoned.addEventListener("abort", () => this.withdrawQuestions(call));
      return this.#pendingQuestions.put(responder, message.params, [call]);
    });
    if (call.failure || !reply) throw call.failure ?? this.channel.ended;
    return reply;
  }

  /** Tells the responders that this call no longer wants their answers. */
  withdrawQuestions(call: Call): void {
    this.#pendingQuestions.callEnded(call, true);
  }

  async found(rule: RuleId, details: FindingDetails): Promise<void> {
    // The catalogue is large, and a server's start should not wait for it.
    const { ruleFor } = await import("../../wire/protocol/rules/index.js");
    this.findings.add(ruleFor(rule, this.#agreement?.protocolVersion ?? STATELESS), details);
  }

  close(options?: CloseOptions): Promise<void> {
    this.#pendingQuestions.close();
    return this.channel.close(this.#headers(), options);
  }

  #onRequest(id: Json, message: ServerMessage): boolean {
    // No host of this era would answer, so answering would hide the fault.
    if (this.isStateless) return false;
    this.requests.emit(message);
    const respond = (reply?: Reply): void => reply && this.channel.respond(id, reply, this.#headers());
    const responder = this.#responderFor(message);
    if (responder) void this.#pendingQuestions.put(responder, message.params, [...this.#calls], id).then(respond);
    else respond(this.#cannedReply(message));
    return true;
  }

  #responderFor({ method }: ServerMessage): Responder | undefined {
    const { responders, fixtures, identity } = this.settings;
    const kind = clientCapabilityFor(method);
    if (kind !== "sampling" && kind !== "elicitation") return undefined;
    return declares(identity.capabilities, kind) && !hasFixtureFor(kind, fixtures) ? responders?.[kind] : undefined;
  }

  #cannedReply(message: ServerMessage): Reply {
    return replyTo(message, this.settings.fixtures, this.settings.identity.capabilities);
  }

  #renewed(): Promise<void> {
    this.#renewal ??= this.#renew().catch((error: unknown) => {
      this.#renewal = undefined;
      if (!isProblem(error)) throw error;
      throw new Problem({ ...error.data, message: `The session expired, and renewing it failed. ${error.message}` });
    });
    return this.#renewal;
  }

  async #renew(): Promise<void> {
    this.#generation++;
    this.channel.transport.dropSession?.();
    const opening = this.#opening();
    this.#agreement = await opening.initialize(this.agreement.protocolVersion);
    await opening.confirm(this.#agreement);
    await this.found("http/session-expired", { message: "The server ended the session, and a new one was opened." });
    for (const restore of this.restorers) await restore();
  }

  #opening(): Opening {
    const { identity, startupTimeoutMs, signal } = this.settings;
    return new Opening(this.channel, identity, startupTimeoutMs, signal);
  }

  #headers(): Record<string, string> | undefined {
    return this.#agreement && versionHeader(this.#agreement.protocolVersion);
  }
}

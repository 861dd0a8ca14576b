import { NestingError } from "../../../base/json/codec.js";
import { isObject, type Json, type JsonObject } from "../../../base/json/value.js";
import type { Target } from "../../target/target.js";
import { type Frame, readFrame, type Stamp, type TrafficEntry } from "../../trace/events.js";
import { type Message, messageIn } from "../messages.js";
import { INVALID_JSON, nearAnswerId } from "../near-answer.js";
import { keyOf } from "../open-requests.js";
import { readClientFrame } from "./client-frames.js";
import {
  type Answer,
  type Arrival,
  type Check,
  type Exchange,
  type HttpEntry,
  headerIn,
  mediaTypeOf,
} from "./context.js";
import type { Conversation } from "./conversation.js";
import type { Judge } from "./judge.js";
import { cancellationRules } from "./server/cancellation.js";
import { clientReadableRules } from "./server/client-readable.js";
import { DeliveryRules } from "./server/delivery.js";
import { envelopeRules } from "./server/envelope.js";
import { httpAnswerRules } from "./server/http-answers.js";
import { inputRequestRules } from "./server/input-requests.js";
import { listRules } from "./server/lists.js";
import { loggingRules } from "./server/logging.js";
import { progressRules } from "./server/progress.js";
import { requestStreamRules } from "./server/request-streams.js";
import { resultRules } from "./server/results.js";
import { type SafetyCheck, safetyRules } from "./server/safety.js";
import { serverInitiatedRules } from "./server/server-initiated.js";
import { skillRules } from "./server/skills.js";
import { sseRules } from "./server/sse.js";
import { StdoutRules } from "./server/stdout.js";
import { listenRules, resourceUpdateRules } from "./server/subscriptions.js";
import { taskRules } from "./server/tasks.js";
import { toolRules } from "./server/tools.js";

type MakeCheck = (judge: Judge, conversation: Conversation) => Check;

const FOR_CONNECTION: MakeCheck[] = [
  envelopeRules,
  clientReadableRules,
  resultRules,
  progressRules,
  cancellationRules,
  listenRules,
  inputRequestRules,
];
const FOR_HTTP: MakeCheck[] = [httpAnswerRules, requestStreamRules, sseRules];
/** These start afresh with each HTTP session. */
const FOR_SESSION: MakeCheck[] = [
  toolRules,
  listRules,
  loggingRules,
  serverInitiatedRules,
  resourceUpdateRules,
  taskRules,
  skillRules,
];

/** Reads the entries of one connection as messages, pairs answers with requests, and tells the checks. */
export class Reader {
  readonly #stdout: StdoutRules;
  readonly #delivery: DeliveryRules;
  readonly #safety: SafetyCheck;
  readonly #lasting: Check[];
  #checks: Check[] = [];

  constructor(
    private readonly judge: Judge,
    private readonly conversation: Conversation,
    target: Target,
  ) {
    this.#safety = safetyRules(judge, conversation, target);
    this.#stdout = new StdoutRules(judge, conversation);
    this.#delivery = new DeliveryRules(judge, conversation);
    const makers = conversation.transport === "stdio" ? FOR_CONNECTION : [...FOR_CONNECTION, ...FOR_HTTP];
    this.#lasting = [...makers, ...(judge.recording?.checks ?? [])].map((make) => make(judge, conversation));
    this.#lasting.push(this.#safety);
    this.#beginSession();
  }

  read(entry: TrafficEntry): void {
    const { exchanges } = this.conversation;
    if (entry.kind === "frame" && entry.cut) this.judge.hasCutFrame = true;
    else if (entry.kind === "frame") {
      const value = readFrame(entry, this.judge.log.limits.nesting);
      const exchange = entry.exchange === undefined ? undefined : exchanges.get(entry.exchange);
      if (entry.from === "client") readClientFrame(value, { frame: entry, exchange }, this.conversation, this.#checks);
      else if (!(value instanceof NestingError)) this.#serverFrame(value, entry, exchange);
    } else if (entry.kind === "http-request") {
      const { seq, line, method, url, headers: sentHeaders } = entry;
      const isResuming = headerIn(sentHeaders, "last-event-id") !== undefined;
      exchanges.set(entry.exchange, { seq, line, method, url, sentHeaders, isResuming, headers: [] });
    } else if (entry.kind === "exit") this.#stdout.hasExited = true;
    else if (entry.kind !== "open" && entry.kind !== "stderr" && entry.kind !== "oauth") this.#http(entry);
  }

  finish(): void {
    this.#stdout.finish();
    for (const check of this.#checks) check.finish?.();
  }

  #beginSession(): void {
    this.#checks = [...this.#lasting, ...FOR_SESSION.map((make) => make(this.judge, this.conversation))].map(alike);
  }

  #http(entry: HttpEntry): void {
    const { conversation } = this;
    const exchange = conversation.exchanges.get(entry.exchange);
    if (!exchange) return;
    if (entry.kind === "http-response") {
      exchange.status = entry.status;
      exchange.headers = entry.headers;
      if (exchange.method === "GET" && entry.status === 200 && !exchange.isResuming) conversation.listening = exchange;
    } else if (entry.kind === "sse" && !/^retry:/m.test(entry.text)) {
      // An event with both "retry" and a message is logged twice, so its id is taken from the message.
      const [, id] = /^id: ?(.+)/m.exec(entry.text) ?? [];
      if (id) this.#delivery.event(id, exchange);
    }
    for (const check of this.#checks) check.http?.(entry, exchange);
    if (entry.kind !== "http-end") return;
    conversation.exchanges.delete(entry.exchange);
    if (conversation.listening === exchange) conversation.listening = undefined;
    if (exchange.request && (exchange.status ?? 0) >= 300) conversation.open.close(exchange.request);
  }

  #serverFrame(value: Json | Error, frame: Frame & Stamp, exchange: Exchange | undefined): void {
    const { conversation, judge } = this;
    const { transport, revision } = conversation;
    // On HTTP+SSE, the body that acknowledges a POST may be anything.
    if (transport === "sse" && exchange?.method === "POST") return;
    if (exchange?.notification !== undefined) {
      const fault = exchange.status === 202 && `${exchange.notification} was answered with a body.`;
      return void judge.rule("http/notification-accepted", { revision, frame }, fault);
    }
    if (exchange && exchange.status !== 200) return void this.#refusal(value, frame, exchange);
    if (exchange && frame.eventId && this.#delivery.event(frame.eventId, exchange, frame)) return;
    let hasMessage = false;
    for (const body of value instanceof Error ? [] : Array.isArray(value) ? value : [value]) {
      const message = messageIn(body);
      if (!message) continue;
      hasMessage = true;
      this.#serverMessage(message, { revision, frame, exchange, body: body as JsonObject });
    }
    if (transport !== "stdio") {
      if (!hasMessage && exchange) this.#unreadable(frame, exchange);
    } else if (hasMessage) this.#stdout.message(frame);
    else this.#stdout.other(frame, !(value instanceof Error));
  }

  /** The body of an HTTP error may be anything. It counts as a message only if it answers the request. */
  #refusal(body: Json | Error, frame: Frame & Stamp, exchange: Exchange): void {
    const isMessage = !(body instanceof Error) && isObject(body) && body.jsonrpc !== undefined;
    if (isMessage && keyOf(body.id) === exchange.request?.key)
      this.#response({ revision: undefined, frame, exchange, body });
    else this.#safety.refusal(body instanceof Error ? frame.text : body, frame, exchange);
  }

  #unreadable(frame: Frame & Stamp, exchange: Exchange): void {
    const { request, method } = exchange;
    if (nearAnswerId(frame.text, frame.parsed) !== undefined)
      return void this.judge.rule("jsonrpc/valid-json", { revision: undefined, frame, request }, `${INVALID_JSON}.`);
    const revision = request
      ? this.conversation.revisionOf(request)
      : method === "GET"
        ? this.conversation.revision
        : undefined;
    const type = mediaTypeOf(exchange);
    const promisesMessages = type === "text/event-stream" || (type === "application/json" && request !== undefined);
    if (!revision || !promisesMessages || frame.text.trim() === "") return;
    this.judge.rule(
      "jsonrpc/version-field",
      { revision, frame, request },
      "The server sent what is not a JSON-RPC message.",
    );
  }

  #serverMessage(message: Message, arrival: Arrival): void {
    const { exchange, body } = arrival;
    if (exchange && this.#delivery.isCopy(arrival, exchange)) return;
    if (message.kind === "response") return void this.#response(arrival);
    const { method, params } = message;
    const request = exchange?.request;
    const call = { revision: arrival.revision, frame: arrival.frame, exchange, body, method, params, request };
    if (request) call.revision = this.conversation.revisionOf(request);
    const isRequest = body.id !== undefined && !method.startsWith("notifications/");
    for (const check of this.#checks) {
      check.message?.(call);
      if (isRequest) check.serverRequest?.(call);
      else check.notification?.(call);
    }
  }

  #response(arrival: Arrival): void {
    const { conversation, judge } = this;
    const { body, exchange } = arrival;
    const request = conversation.open.answeredBy(body.id, exchange?.request);
    if (!request) return void this.#unmatched(arrival);
    const { sessionId } = conversation;
    conversation.answered(request, body, exchange);
    if (sessionId !== conversation.sessionId) this.#beginSession();
    const answer: Answer = {
      revision: conversation.revisionOf(request),
      frame: arrival.frame,
      exchange,
      body,
      request,
    };
    judge.rule("jsonrpc/response-id", answer);
    judge.rule("jsonrpc/valid-json", answer);
    for (const check of this.#checks) {
      check.message?.(answer);
      check.answer?.(answer);
    }
  }

  /** An empty result with no id, right after a notification. It should not exist, so its form is not judged. */
  #answersNotification(arrival: Arrival): boolean {
    const { conversation, judge } = this;
    const { notified, malformed } = conversation;
    const { id = null, result, error } = arrival.body;
    const isEmpty = error === undefined && (!isObject(result) || Object.keys(result).length === 0);
    if (!notified || id !== null || !isEmpty || malformed > 0 || arrival.exchange?.request) return false;
    if (conversation.hasCaughtUpWith(notified.frame.seq)) return false;
    const request = { ...notified, key: keyOf(null), isStateless: false, isIrregular: false };
    judge.rule("jsonrpc/notification-unanswered", { ...arrival, request }, "A notification was answered.");
    return true;
  }

  #unmatched(arrival: Arrival): void {
    const { conversation, judge } = this;
    const { id, error } = arrival.body;
    if (this.#answersNotification(arrival)) return;
    const context = { ...arrival, revision: undefined, request: arrival.exchange?.request };
    for (const check of this.#checks) check.message?.(context);
    if (conversation.malformed > 0) return void conversation.malformed--;
    const hasId = id !== undefined && id !== null;
    // An error may lack an id when the server could not read the request's.
    if ((!hasId && error !== undefined) || conversation.open.hasForgotten) return;
    const twin = typeof id === "string" ? conversation.open.get(Number(id)) : conversation.open.get(keyOf(String(id)));
    const fault = !hasId
      ? "A response has no id."
      : twin
        ? `A response has the id ${judge.show(id)}, whose type is not that of the request's.`
        : "A response has an id that no open request has.";
    judge.rule(
      "jsonrpc/response-id",
      { ...context, revision: arrival.revision, request: twin ?? context.request },
      fault,
    );
  }
}

/** Every hook of every check is looked up on each frame, which is much faster if all share one hidden class. */
function alike(check: Check): Record<keyof Check, unknown> & Check {
  const { clientFrame, clientMessage, clientRequest, clientNotification, message, answer } = check;
  const { notification, serverRequest, http, finish } = check;
  return {
    clientFrame,
    clientMessage,
    clientRequest,
    clientNotification,
    message,
    answer,
    notification,
    serverRequest,
    http,
    finish,
  };
}

import { isObject, type JsonObject, valueAt } from "../../base/json/value.js";
import { ERROR_CODES, META, type Message } from "../../wire/protocol/messages.js";
import { LISTEN, WORK_METHODS } from "../../wire/protocol/methods.js";
import { type Asked, type IdKey, keyOf, OpenRequests } from "../../wire/protocol/open-requests.js";
import { STATELESS } from "../../wire/protocol/revisions.js";
import { headerIn, namedRevisionIn } from "../../wire/protocol/wire-rules/context.js";
import type { Target } from "../../wire/target/target.js";
import type { Frame, Stamp, TraceEvent } from "../../wire/trace/events.js";
import { progressTokenIn, type RecordedCall, type RecordedMessage } from "./calls.js";

interface Open extends Asked {
  call: RecordedCall;
  startedAt: number;
  /** The time of its latest message. */
  latestAt: number;
  status?: number;
}

/** Works out which request each message of one connection belongs to. */
export class Pairing {
  readonly #open = new OpenRequests<Open>(Infinity);
  readonly #byExchange = new Map<number | undefined, Open>();
  readonly #byToken = new Map<IdKey, Open>();
  readonly #questions = new Map<IdKey, { emission: RecordedMessage; owner: Open }>();
  readonly #eventIds = new Set<string>();
  readonly #resumed = new Set<number | undefined>();
  #lastAnswered: Open | undefined;

  constructor(
    private readonly target: Target,
    /** All connections add to this, so that it is in the order of the trace. */
    private readonly calls: Set<RecordedCall>,
  ) {}

  http(event: TraceEvent): void {
    if (event.kind === "http-request" && headerIn(event.headers, "last-event-id")) this.#resumed.add(event.exchange);
    if (event.kind !== "http-response" && event.kind !== "http-end") return;
    const open = this.#byExchange.get(event.exchange);
    if (!open || open.call.outcome) return;
    if (event.kind === "http-response") open.status = event.status;
    else if (open.status !== undefined && open.status >= 300) this.#forget(open);
    else if (open.call.isStateless && event.error !== undefined) this.#cancel(open);
  }

  /** Whether a resumed stream is sending this frame again. */
  isRepeat({ eventId, exchange }: Frame): boolean {
    if (eventId === undefined) return false;
    const isKnown = this.#eventIds.has(eventId);
    this.#eventIds.add(eventId);
    return isKnown && this.#resumed.has(exchange);
  }

  fromClient(message: Message, { at, line = 0, exchange }: Frame & Stamp): void {
    if (message.kind === "response") {
      const { emission, owner } = this.#questions.get(keyOf(message.id)) ?? {};
      if (!emission || !owner) return;
      emission.answer = outcomeOf(message.body);
      emission.isAwaited = !owner.call.outcome;
      owner.latestAt = at;
    } else if (message.kind === "request") {
      const { method, params } = message;
      const isStateless = namedRevisionIn(params) === STATELESS;
      const empty = { outcomeDelayMs: 0, durationMs: 0, during: [], after: [] };
      const call = { line, target: this.target, method, params, isStateless, ...empty };
      const open = { call, key: keyOf(message.id), startedAt: at, latestAt: at };
      this.calls.add(call);
      this.#open.add(open);
      if (exchange !== undefined) this.#byExchange.set(exchange, open);
      if (progressTokenIn(params) !== undefined) this.#byToken.set(keyOf(progressTokenIn(params)), open);
    } else if (message.method === "notifications/cancelled") {
      const open = this.#open.get(keyOf(message.params.requestId));
      if (open) this.#cancel(open);
    }
  }

  fromServer(message: Message, { at, exchange }: Frame & Stamp): void {
    const ofStream = this.#byExchange.get(exchange);
    if (message.kind === "response") {
      const open = this.#open.answeredBy(message.id, ofStream);
      if (open) this.#answer(open, message.body, at);
      return;
    }
    const { method, params } = message;
    const tag = valueAt(params, "_meta", META.subscriptionId);
    const listen =
      ofStream?.call.method === LISTEN ? ofStream : tag === undefined ? undefined : this.#open.get(keyOf(tag));
    const named =
      method === "notifications/progress"
        ? (ofStream ?? this.#byToken.get(keyOf(params.progressToken)))
        : method === "notifications/subscriptions/acknowledged"
          ? listen
          : listen
            ? undefined
            : ofStream;
    const suspects = named ? [named] : this.#suspects(listen);
    const owner = suspects.find((each) => !isWaitingForAnswer(each)) ?? suspects[0];
    if (!owner || (method === "notifications/progress" && !named)) return;
    const isRequest = message.kind === "request";
    const emission: RecordedMessage = {
      method,
      params,
      isRequest,
      delayMs: at - owner.latestAt,
      subscription: listen?.call,
    };
    if (suspects.length > 1) emission.isGuess = true;
    owner.latestAt = at;
    (owner.call.outcome ? owner.call.after : owner.call.during).push(emission);
    if (isRequest) this.#questions.set(keyOf(message.id), { emission, owner });
  }

  /** The calls that may have caused a message that names none, the likeliest first. */
  #suspects(listen: Open | undefined): Open[] {
    const open = this.#open.values().filter(({ call }) => call.method !== LISTEN);
    const working = open.filter(({ call }) => WORK_METHODS.has(call.method) || call.method === "tasks/result");
    if (working.length > 0) return working;
    const last = this.#lastAnswered;
    // What a subscription brings has to come after it.
    if (listen && (!last || last.latestAt < listen.startedAt)) return [listen];
    return last ? [last] : open.slice(0, 1);
  }

  #answer(open: Open, body: JsonObject, at: number): void {
    const { call, status = 200 } = open;
    // An expired session or a missing token is not about the request, but in 2026-07-28 some errors have a status.
    const code = isObject(body.error) ? body.error.code : undefined;
    const isOfRequest = call.isStateless && [400, 404].includes(status) && code !== ERROR_CODES.headerMismatch;
    if (status >= 300 && !isOfRequest) return;
    call.outcome = outcomeOf(body);
    call.outcomeDelayMs = at - open.latestAt;
    call.durationMs = at - open.startedAt;
    open.latestAt = at;
    this.#open.answer(open);
    if (call.method !== LISTEN) this.#lastAnswered = open;
  }

  #cancel(open: Open): void {
    open.call.isCancelled = true;
    this.#open.close(open);
  }

  #forget(open: Open): void {
    this.calls.delete(open.call);
    this.#open.close(open);
  }
}

function isWaitingForAnswer({ call }: Open): boolean {
  const last = call.during.at(-1);
  return last?.isRequest === true && last.answer === undefined;
}

function outcomeOf({ result, error }: JsonObject): JsonObject {
  return { result, error };
}

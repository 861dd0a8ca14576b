import { setTimeout as sleep } from "node:timers/promises";
import { type Json, type JsonObject, objectAt, valueAt } from "../../../base/json/value.js";
import type { Redactor } from "../../../base/secrets/redact.js";
import { META, type Message } from "../../../wire/protocol/messages.js";
import { LIST_CHANGES, LISTEN } from "../../../wire/protocol/methods.js";
import { type IdKey, keyOf } from "../../../wire/protocol/open-requests.js";
import { STATELESS } from "../../../wire/protocol/revisions.js";
import { namedRevisionIn } from "../../../wire/protocol/wire-rules/context.js";
import { progressTokenIn, type RecordedCall, type RecordedMessage } from "../calls.js";
import { type Miss, Misses } from "./misses.js";
import type { LiveRequest, MatchingCalls, Script } from "./script.js";

// Long enough for a client to handle one message before the next: some drop progress that arrives with the result.
const LONGEST_PAUSE_MS = 20;

export type Send = (message: JsonObject) => void;

/** What all clients of one mock share. */
export interface ReplayContext {
  script: Script;
  redactor: Redactor;
  onMiss(message: string): void;
}

interface Live extends LiveRequest {
  id: Json;
  reply: Send;
  /** Fires when the client no longer wants the answer. */
  hangUp: AbortController;
}

/** Plays the server's part to one client, on any transport. */
export class Player {
  readonly #misses: Misses;
  readonly #queue = new Map<MatchingCalls, number>();
  readonly #running = new Map<IdKey, AbortController>();
  readonly #listens = new Map<Live, MatchingCalls>();
  readonly #questions = new Map<IdKey, (answer: JsonObject) => void>();
  readonly #waiting = new Set<AbortController>();
  #isClientGone = false;
  #lastQuestion = 0;
  #confirm = (): void => {};
  #confirmed = Promise.resolve();

  /** `announce` sends messages that belong to no open request. */
  constructor(
    private readonly context: ReplayContext,
    private readonly announce: Send,
  ) {
    this.#misses = new Misses(context.script, context.redactor);
  }

  /** Resolves once a request has been answered or abandoned. `hangUp` abandons it. */
  async receive(message: Message, reply: Send, hangUp = new AbortController()): Promise<void> {
    if (message.kind === "response") return this.#questions.get(keyOf(message.id))?.(message.body);
    const { method, params } = message;
    if (message.kind === "notification") {
      if (method === "notifications/initialized") this.#confirm();
      if (method === "notifications/cancelled") this.#running.get(keyOf(params.requestId))?.abort();
      return;
    }
    const { id } = message;
    this.#running.set(keyOf(id), hangUp);
    const isStateless = namedRevisionIn(params) === STATELESS;
    const miss = await this.#answer({ id, method, params, isStateless, reply, hangUp });
    if (this.#running.get(keyOf(id)) === hangUp) this.#running.delete(keyOf(id));
    if (!miss) return;
    // Asking which era a server speaks is not a mistake.
    const isOtherEra = !this.context.script.speaks(isStateless);
    const isProbe = isOtherEra && (method === "server/discover" || method === "initialize");
    if (!isProbe) this.context.onMiss(miss.message);
    reply({ jsonrpc: "2.0", id, error: miss });
  }

  /** The client will send no more, so stop waiting for its answers. */
  stopWaiting(): void {
    this.#isClientGone = true;
    for (const hangUp of this.#waiting) hangUp.abort();
  }

  async #answer(live: Live): Promise<Miss | undefined> {
    const { script } = this.context;
    const matches = script.find(live);
    if (!matches) {
      if (!script.speaks(live.isStateless)) return this.#misses.otherEra(live);
      if (live.method !== "ping" || live.isStateless) return this.#misses.unknown(live);
      return void live.reply({ jsonrpc: "2.0", id: live.id, result: {} });
    }
    if (script.isAmbiguous(matches)) return this.#misses.ambiguous(matches[0]);
    const turn = this.#queue.get(matches) ?? 0;
    this.#queue.set(matches, turn + 1);
    const call =
      live.method === "initialize" ? handshakeFor(live, matches) : (matches[turn] ?? matches.at(-1) ?? matches[0]);
    const staysOpen = call.method === LISTEN ? call.outcome?.error === undefined : !call.outcome && call.isCancelled;
    if (!call.outcome && !staysOpen) return this.#misses.unanswered(call);
    if (live.method === "initialize") this.#confirmed = new Promise((resolve) => (this.#confirm = resolve));
    if (live.method === LISTEN) this.#listens.set(live, matches);

    const isRepeat = turn >= matches.length;
    const played = await this.#playDuring(call, matches, live, isRepeat);
    if ("code" in played) return played;
    if (staysOpen) await this.#waitFor(live);
    this.#listens.delete(live);
    if (played.during.length > 0) await pause(played.outcomeDelayMs);
    if (live.hangUp.signal.aborted) return undefined;
    live.reply({ jsonrpc: "2.0", id: live.id, ...played.outcome });
    if (!isRepeat) void this.#playAfter(played, live);
    return undefined;
  }

  /** Returns the call whose outcome to send. That is another of `matches` if the client's answers match that one. */
  async #playDuring(
    first: RecordedCall,
    matches: MatchingCalls,
    live: Live,
    isRepeat: boolean,
  ): Promise<RecordedCall | Miss> {
    const { script } = this.context;
    const answers: JsonObject[] = [];
    const fits = (take: RecordedCall): boolean =>
      answers.every((answer, index) => script.isSameAnswer(questionsOf(take)[index]?.answer, answer));
    let call = first;
    for (let index = 0, emission = call.during[0]; emission; emission = call.during[++index]) {
      await pause(emission.delayMs);
      if (live.hangUp.signal.aborted) break;
      // A client that lists again at each change would never stop.
      if (isRepeat && LIST_CHANGES.has(emission.method)) continue;
      if (!emission.isAwaited) {
        this.#emit(emission, live, isAboutServer(emission) ? this.announce : live.reply);
        continue;
      }
      const answer = await this.#ask(emission, live);
      if (!answer) break;
      // A server may ask for roots at any time, so the call that was open then does not depend on them.
      if (emission.method === "roots/list" || emission.method === "ping") continue;
      answers.push(answer);
      const take = fits(call) ? call : matches.find(fits);
      if (!take) return this.#misses.otherAnswer(call, emission.method, emission.answer);
      call = take;
      index = call.during.indexOf(questionsOf(call)[answers.length - 1] ?? emission);
    }
    return call;
  }

  async #playAfter({ after }: RecordedCall, live: Live): Promise<void> {
    if (live.method === "initialize") await this.#confirmed;
    for (const emission of after) {
      await pause(emission.delayMs);
      this.#emit(emission, live, this.announce);
    }
  }

  #emit({ method, params, isRequest, subscription }: RecordedMessage, live: Live, send: Send): void {
    if (subscription) {
      for (const [listen, matches] of this.#listens) {
        const isMeant = matches.includes(subscription) && (live.method !== LISTEN || listen === live);
        const _meta = { ...objectAt(params, "_meta"), [META.subscriptionId]: listen.id };
        if (isMeant) listen.reply({ jsonrpc: "2.0", method, params: { ...params, _meta } });
      }
    } else if (method === "notifications/progress") {
      const progressToken = progressTokenIn(live.params);
      if (progressToken !== undefined) send({ jsonrpc: "2.0", method, params: { ...params, progressToken } });
    } else if (isWanted(method, live)) {
      send({ jsonrpc: "2.0", id: isRequest ? ++this.#lastQuestion : undefined, method, params });
    }
  }

  #ask({ method, params }: RecordedMessage, live: Live): Promise<JsonObject | undefined> {
    const id = ++this.#lastQuestion;
    const answered = new Promise<JsonObject>((resolve) => this.#questions.set(id, resolve));
    live.reply({ jsonrpc: "2.0", id, method, params });
    return this.#waitFor(live, answered).finally(() => this.#questions.delete(id));
  }

  /** Resolves with nothing if the request is abandoned first. */
  async #waitFor({ hangUp }: Live, answer?: Promise<JsonObject>): Promise<JsonObject | undefined> {
    if (this.#isClientGone) hangUp.abort();
    if (hangUp.signal.aborted) return undefined;
    this.#waiting.add(hangUp);
    return new Promise<JsonObject | undefined>((resolve) => {
      hangUp.signal.onabort = () => resolve(undefined);
      void answer?.then(resolve);
    }).finally(() => this.#waiting.delete(hangUp));
  }
}

function handshakeFor({ params }: Live, matches: MatchingCalls): RecordedCall {
  const agreed = matches.filter(({ outcome }) => outcome?.result !== undefined);
  return agreed.find((take) => take.params.protocolVersion === params.protocolVersion) ?? agreed[0] ?? matches[0];
}

function questionsOf({ during }: RecordedCall): RecordedMessage[] {
  return during.filter(({ isAwaited, method }) => isAwaited && method !== "roots/list" && method !== "ping");
}

function isAboutServer({ method }: RecordedMessage): boolean {
  return LIST_CHANGES.has(method) || method === "notifications/resources/updated";
}

function isWanted(method: string, { isStateless, params }: Live): boolean {
  // It names a request by its recorded id.
  if (method === "notifications/cancelled") return false;
  return method !== "notifications/message" || !isStateless || valueAt(params, "_meta", META.logLevel) !== undefined;
}

function pause(recordedMs: number): Promise<void> | undefined {
  return recordedMs < 1 ? undefined : sleep(Math.min(recordedMs, LONGEST_PAUSE_MS));
}

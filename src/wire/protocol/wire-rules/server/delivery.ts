import { RecentMap } from "../../../../base/util/recent-map.js";
import { keyOf } from "../../open-requests.js";
import { type Arrival, type Exchange, headerIn, type RuleContext } from "../context.js";
import type { Conversation } from "../conversation.js";
import type { Judge } from "../judge.js";

const MOST_REMEMBERED = 5000;
const LONGEST_KEY = 500;

/** Which stream of a session a message comes on, and how often. */
export class DeliveryRules {
  readonly #eventIds = new RecentMap<string, true>(MOST_REMEMBERED);
  readonly #delivered = new RecentMap<string, { seq: number; stream: number; isGet: boolean }>(MOST_REMEMBERED);

  constructor(
    private readonly judge: Judge,
    private readonly conversation: Conversation,
  ) {}

  /** Returns whether the event is one that a resumed stream repeats. */
  event(id: string, exchange: Exchange, frame?: RuleContext["frame"]): boolean {
    const session = headerIn(exchange.sentHeaders, "mcp-session-id") ?? headerIn(exchange.headers, "mcp-session-id");
    const key = `${session} ${id}`;
    if (key.length > LONGEST_KEY) return false;
    const isKnown = this.#eventIds.get(key) === true;
    this.#eventIds.set(key, true);
    if (exchange.isResuming) return isKnown;
    const context = { revision: this.conversation.revision, exchange, frame };
    const what = id === session ? "The session id, as an event id," : `The event id ${this.judge.show(id)}`;
    this.judge.rule("http/event-id-unique", context, isKnown && `${what} was used twice.`);
    return false;
  }

  /** Returns whether the message is a copy of one on another stream, which has been judged already. */
  isCopy(arrival: Arrival, exchange: Exchange): boolean {
    const { body, frame } = arrival;
    const isGet = exchange.method === "GET";
    if (exchange.isResuming || !this.judge.applies("http/no-broadcast", arrival)) return false;
    if (isGet) {
      const isResponse = body.method === undefined && body.id !== undefined && body.id !== null;
      this.judge.rule("http/get-no-responses", arrival, isResponse && "A response came on the GET stream.");
    }
    // Other notifications can be equal without being duplicates.
    const identity =
      body.method === "notifications/progress"
        ? frame.text
        : body.id === undefined
          ? undefined
          : `${typeof body.method} ${keyOf(body.id)}`;
    if (identity === undefined || identity.length > LONGEST_KEY) return false;
    const first = this.#delivered.get(identity);
    const wereBothOpen = first !== undefined && first.stream !== exchange.seq && exchange.seq < first.seq;
    const isCopy = wereBothOpen && (isGet || first.isGet);
    if (!isCopy) this.#delivered.set(identity, { seq: frame.seq, stream: exchange.seq, isGet });
    if (isCopy || this.conversation.listening)
      this.judge.rule("http/no-broadcast", arrival, isCopy && "The same message came on two streams.");
    return isCopy;
  }
}

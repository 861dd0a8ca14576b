import { tryParseJson } from "../../../base/json/codec.js";
import { entriesOf, isEmpty, isObject, type Json, type JsonObject, listAt, textAt } from "../../../base/json/value.js";
import { valuesNamed } from "../../../base/schema/arguments/password-fields.js";
import { Listeners } from "../../../services/client/listeners.js";
import type { ServerView } from "../servers/server.js";
import type { CallDetails } from "./call.js";

/** Values for the parameter store, with the server that they came from. */
export interface Offer {
  server: Pick<ServerView, "identity" | "name">;
  values: JsonObject;
}

const MOST_WAITING = 100;

/** The offers of calls that outlived the page that made them. The next page takes them. */
export class WaitingOffers {
  readonly changes = new Listeners<void>();
  #offers: Offer[] = [];

  add(offer: Offer): void {
    this.#offers = [...this.#offers, offer].slice(-MOST_WAITING);
    this.changes.emit();
  }

  take(): Offer[] {
    return this.#offers.splice(0);
  }
}

const LONGEST_TEXT = 1_000_000;
const MOST_VALUES = 100;

/** What a call offers to the parameter store: its valid input, and the plain values at the top of its result's objects. */
export function parametersOf({ input, result, violations, marked }: CallDetails): JsonObject {
  const texts = [...listAt(result, "content"), ...listAt(result, "contents")].map(
    (block) => textAt(block, "text") ?? "",
  );
  const objects = texts
    .filter((text) => text.length <= LONGEST_TEXT && /^\s*\{/.test(text))
    .map((text) => tryParseJson(text));
  const returned = [...objects, result?.structuredContent].filter(isObject).flatMap(entriesOf);
  const plain = returned.filter(([, value]) => !Array.isArray(value) && !isObject(value)).slice(0, MOST_VALUES);
  const sent = isObject(input) ? entriesOf(input) : [];
  const valid = sent.filter(([name]) => !violations.some(({ steps }) => steps[0] === name));
  const isFit = ([name, value]: [string, Json]): boolean =>
    !isEmpty(value) && valuesNamed({ [name]: value }, marked).length === 0;
  return Object.fromEntries([...valid, ...plain].filter(isFit));
}

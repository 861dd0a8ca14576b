import { randomBytes } from "node:crypto";
import { stringifyJson } from "../../base/json/codec.js";
import { entriesOf, isObject, type Json, type JsonObject } from "../../base/json/value.js";

const PLACEHOLDER = "{{mark}}";

/** Gives each call a text of its own, so that a result that repeats it shows whose it is. */
export class Marks {
  /** Whether any result has held the mark of its own call. */
  isEchoed = false;
  readonly #prefix = `mark-${randomBytes(3).toString("hex")}-`;
  #calls = 0;

  /** Undefined if the user has left no place for a mark. */
  static in(args: JsonObject): Marks | undefined {
    return stringifyJson(args).includes(PLACEHOLDER) ? new Marks() : undefined;
  }

  next(args: JsonObject): { mark: string; args: JsonObject } {
    // The suffix keeps one mark from being the start of another.
    const mark = `${this.#prefix}${++this.#calls}x`;
    return { mark, args: filled(args, mark) as JsonObject };
  }

  isAnothers(result: JsonObject, mark: string): boolean {
    const text = stringifyJson(result);
    const isOwn = text.includes(mark);
    this.isEchoed ||= isOwn;
    return !isOwn && text.includes(this.#prefix);
  }
}

function filled(value: Json, mark: string): Json {
  if (typeof value === "string") return value.replaceAll(PLACEHOLDER, mark);
  if (Array.isArray(value)) return value.map((item) => filled(item, mark));
  return isObject(value) ? Object.fromEntries(entriesOf(value).map(([key, item]) => [key, filled(item, mark)])) : value;
}

import { load } from "js-yaml";
import type { Json, JsonObject } from "../json/value.js";
import { KIND, YamlPositions } from "./yaml-positions.js";
import { YAML_SCHEMA } from "./yaml-schema.js";

// The library first makes an event of every value, which for a large suite takes fifteen times the text's memory. This
// reads the forms that such suites are written in: block collections, and scalars and flow collections that end on
// their line. At anything else, a mistake too, it gives up and the library decides. A test holds the two to agreeing.

const UNUSUAL_CHARACTER = /[^\n\r -~\xa0-\u2027\u202a-\ud7ff\ue000-\ufefe\uff00-\ufffd\u{10000}-\u{10ffff}]|\r(?!\n)/u;
const KEY = /[A-Za-z_$][\w$./-]{0,200}(?=:[ \r\n])/y;
const PLAIN = /(?:[^ \r\n\-?:,[\]{}#&*!|>'"%@`]|-\d)(?:[^ \r\n:]+|:(?=[^ \r\n])| +(?=[^ \r\n:#])){0,2000}/y;
const PLAIN_IN_FLOW =
  /(?:[^ \r\n\-?:,[\]{}#&*!|>'"%@`]|-\d)(?:[^ \r\n:,[\]{}]+|:(?=[^ \r\n,[\]{}])| +(?=[^ \r\n:#,[\]{}])){0,2000}/y;
const DOUBLE_QUOTED = /"[^"\\\r\n]*(?:\\(?:["\\/bfnrt]|u[\dA-Fa-f]{4})[^"\\\r\n]*){0,2000}"/y;
const SINGLE_QUOTED = /'[^'\r\n]*(?:''[^'\r\n]*){0,2000}'/y;
const LINE_END = /(?: +#[^\r\n]*| *)\r?\n/y;
const EMPTY_LINE = / *(?:#[^\r\n]*)?\r?\n/y;
const MAY_NOT_BE_TEXT = /^(?:[-+.\d~<=]|(?:true|false|null)$)/i;
const DEEPEST = 40;
const SPACE = 32;
const GIVE_UP = Symbol("The text is not simple.");

export function readSimpleYaml(text: string): { value: Json; positions: YamlPositions } | undefined {
  if (UNUSUAL_CHARACTER.test(text)) return undefined;
  try {
    const reader = new Reader(text.endsWith("\n") ? text : `${text}\n`, new YamlPositions(text));
    return { value: reader.document(), positions: reader.positions };
  } catch (error) {
    if (error === GIVE_UP) return undefined;
    throw error;
  }
}

class Reader {
  #at = 0;
  /** The column of `#at` where a block value may start, and -1 at the end of the text. */
  #column = 0;
  readonly #scalars = new Map<string, Json>();

  constructor(
    private readonly text: string,
    readonly positions: YamlPositions,
  ) {}

  document(): Json {
    this.#toContent();
    if (this.#column !== 0) throw GIVE_UP;
    return this.#mapping(0);
  }

  #block(depth: number): Json {
    if (depth > DEEPEST) throw GIVE_UP;
    if (this.#isAtItem()) return this.#sequence(depth);
    KEY.lastIndex = this.#at;
    return KEY.test(this.text) ? this.#mapping(depth) : this.#restOfLine(depth);
  }

  #mapping(depth: number): JsonObject {
    const column = this.#column;
    const node = this.positions.add(KIND.mapping, this.#at);
    const mapping: JsonObject = {};
    do {
      const start = this.#at;
      const key = this.#key(mapping);
      if (this.#skip(LINE_END)) {
        this.#toContent();
        const isNested = this.#column > column || (this.#column === column && this.#isAtItem());
        if (!isNested) this.positions.add(KIND.scalar, start, start + key.length);
        mapping[key] = isNested ? this.#block(depth + 1) : null;
      } else {
        this.#skipSpaces();
        mapping[key] = this.#restOfLine(depth + 1);
      }
    } while (this.#column === column);
    if (this.#column > column) throw GIVE_UP;
    this.positions.close(node);
    return mapping;
  }

  #sequence(depth: number): Json[] {
    const column = this.#column;
    const node = this.positions.add(KIND.sequence, this.#at);
    const items: Json[] = [];
    do {
      const dash = this.#at++;
      this.#skipSpaces();
      this.#column += this.#at - dash;
      items.push(this.#block(depth + 1));
    } while (this.#column === column && this.#isAtItem());
    if (this.#column > column) throw GIVE_UP;
    this.positions.close(node);
    // A list that has grown keeps room for more.
    return items.slice();
  }

  #restOfLine(depth: number): Json {
    const value = this.#inline(PLAIN, depth);
    if (!this.#skip(LINE_END)) throw GIVE_UP;
    this.#toContent();
    return value;
  }

  #inline(plain: RegExp, depth: number): Json {
    const start = this.#at;
    const first = this.text[start];
    if (first === "{" || first === "[") return this.#flow(first === "{" ? {} : [], depth);
    if (first !== '"' && first !== "'") {
      const written = this.#take(plain);
      this.positions.add(KIND.plain, start, this.#at);
      return MAY_NOT_BE_TEXT.test(written) ? this.#resolve(written) : written;
    }
    const quoted = this.#take(first === '"' ? DOUBLE_QUOTED : SINGLE_QUOTED);
    this.positions.add(KIND.scalar, start + 1, this.#at - 1);
    return first === '"' ? JSON.parse(quoted) : quoted.slice(1, -1).replaceAll("''", "'");
  }

  #flow(collection: JsonObject | Json[], depth: number): Json {
    if (depth > DEEPEST) throw GIVE_UP;
    const isList = Array.isArray(collection);
    const node = this.positions.add(isList ? KIND.sequence : KIND.mapping, this.#at++);
    const closing = isList ? "]" : "}";
    for (this.#skipSpaces(); this.text[this.#at] !== closing; this.#skipSpaces()) {
      const key = isList ? "" : this.#key(collection);
      this.#skipSpaces();
      const value = this.#inline(PLAIN_IN_FLOW, depth + 1);
      if (isList) collection.push(value);
      else collection[key] = value;
      this.#skipSpaces();
      if (this.text[this.#at] === ",") this.#at++;
      else if (this.text[this.#at] !== closing) throw GIVE_UP;
    }
    this.#at++;
    this.positions.close(node);
    return collection;
  }

  /** Reads a new key of the mapping, and its colon. */
  #key(mapping: JsonObject): string {
    const start = this.#at;
    const key = this.#take(KEY);
    if (key in mapping || (key.length <= "false".length && MAY_NOT_BE_TEXT.test(key))) throw GIVE_UP;
    this.positions.add(KIND.plain, start, this.#at++);
    return key;
  }

  /** What is a number, and which one, is left to the library. */
  #resolve(written: string): Json {
    if (/^[1-9]\d{0,14}$/.test(written)) return Number(written);
    if (written === "<<" || written.startsWith("...")) throw GIVE_UP;
    if (!this.#scalars.has(written)) this.#scalars.set(written, load(written, { schema: YAML_SCHEMA }) as Json);
    return this.#scalars.get(written) ?? null;
  }

  /** From the start of a line, past empty lines, comments and indentation. */
  #toContent(): void {
    while (this.#skip(EMPTY_LINE));
    const lineStart = this.#at;
    this.#skipSpaces();
    this.#column = this.#at < this.text.length ? this.#at - lineStart : -1;
  }

  #isAtItem(): boolean {
    return this.text[this.#at] === "-" && this.text.charCodeAt(this.#at + 1) === SPACE;
  }

  #skipSpaces(): void {
    while (this.text.charCodeAt(this.#at) === SPACE) this.#at++;
  }

  #skip(pattern: RegExp): boolean {
    pattern.lastIndex = this.#at;
    if (!pattern.test(this.text)) return false;
    this.#at = pattern.lastIndex;
    return true;
  }

  #take(pattern: RegExp): string {
    const start = this.#at;
    if (!this.#skip(pattern)) throw GIVE_UP;
    return this.text.slice(start, this.#at);
  }
}

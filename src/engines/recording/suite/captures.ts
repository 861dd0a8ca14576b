import { escapePlaceholders } from "../../../base/files/shape/placeholders.js";
import { stringifyJson, tryParseJson } from "../../../base/json/codec.js";
import { jsonEqual } from "../../../base/json/equal.js";
import { type Leaf, leavesOf } from "../../../base/json/leaves.js";
import { formatSteps, lastKeyOf } from "../../../base/json/steps.js";
import { isNumber, type Json, type JsonObject, mapChildren } from "../../../base/json/value.js";
import { MASK } from "../../../base/secrets/redact.js";
import { wordsOf } from "../../../base/text/words.js";
import { isBookkeeping } from "../../../wire/protocol/content.js";
import { PUT_BACK_MASKED, type TestDraft } from "../../suite/index.js";
import { isVolatile, looksGenerated, namesIdentity, splitAtWord } from "../../suite/volatile.js";
import type { Reuse } from "../calls.js";

// Shorter values match by chance too often, unless both keys say that it is an id.
const SHORTEST_DISTINCT = 4;
const LONGEST_CAPTURED = 2000;
const MOST_LEAVES = 5000;

interface Source extends Leaf {
  test: TestDraft;
}

/** A value that was taken on purpose. It is chained however short or common it is. */
type Told = Pick<Reuse, "steps" | "value" | "key"> & { test: TestDraft };

/** A request's values, as they go into a suite. */
export interface Filled {
  act: JsonObject;
  /** The recorded values that placeholders stand for, and that will be others in the next run. */
  captured: string[];
  sources: Set<TestDraft>;
  /** Why the request cannot be replayed as it is. */
  obstacle?: string;
  /** Earlier tests that used one of its values, and so may have created what it refers to. */
  relatives: Set<TestDraft>;
}

/** Finds the values of a request that the host took from an earlier result. */
export class Captures {
  readonly #sources = new Map<string, Source>();
  readonly #ids = new Map<string, Source>();
  readonly #usersOf = new Map<Source, Set<TestDraft>>();
  readonly #prose: Source[] = [];
  /** Strings that the host sent before any result contained them, so a result only echoes them. */
  readonly #hostsOwn = new Map<string, TestDraft[]>();

  constructor(private readonly options: { onlyVolatile?: boolean } = {}) {}

  /** `values` are the parts of the act that the host chose freely. */
  fill(values: JsonObject, test: TestDraft, told: Told[] = []): Filled {
    const filled: Filled = { act: {}, captured: [], sources: new Set(), relatives: new Set() };
    const walk = (value: Json, name: string): Json => {
      const chained = this.#fillTold(value, name, told, filled);
      if (chained !== undefined) return chained;
      if (typeof value === "string" || isNumber(value)) return this.#fillLeaf(value, name, test, filled);
      return mapChildren(value, (child, step) => walk(child, typeof step === "string" ? step : name));
    };
    filled.act = walk(values, "") as JsonObject;
    return filled;
  }

  /** Makes a result's values available to later requests. From a list, only values that look generated are taken. */
  offer(result: Json, test: TestDraft, isList: boolean): void {
    const seen = new Set<string>();
    let count = 0;
    for (const leaf of leavesOf(result)) {
      if (++count > MOST_LEAVES) break;
      const { name, value, steps } = leaf;
      const key = keyFor(name, value);
      const path = formatSteps(steps);
      const isUnspellable = /\\|\}\}/.test(path);
      if (seen.has(key) || isUnspellable || isBookkeeping(path) || String(value).length > LONGEST_CAPTURED) continue;
      if (this.options.onlyVolatile && !isVolatile(name, value)) continue;
      const isId = namesIdentity(name) || value === MASK || looksGenerated(String(value));
      if (isList ? name !== "uri" || !isId : this.#hostsOwn.has(key)) continue;
      const source = { ...leaf, test };
      if (name === "text") this.#prose.push(source);
      // A word such as "open" is not worth making a test depend on one that is skipped.
      if ((!isId && test.skipReason) || (!isDistinct(value) && !namesIdentity(name))) continue;
      seen.add(key);
      if (this.#outranks(source, this.#sources.get(key))) this.#sources.set(key, source);
      if (namesIdentity(name) && value !== MASK) this.#ids.set(String(value), this.#sources.get(key) ?? source);
    }
  }

  /** The first result with a value created it, but small ids are reused for other kinds of object. */
  #outranks({ value, test }: Source, known: Source | undefined): boolean {
    if (!known || value === MASK) return true;
    return !isDistinct(value) && !this.#usersOf.get(known)?.has(test);
  }

  #fillTold(value: Json, name: string, told: Told[], filled: Filled): string | undefined {
    const use = ({ steps, value: taken, test }: Told, filter = ""): string => {
      if (isVolatile(lastKeyOf(steps), taken)) filled.captured.push(String(taken));
      filled.sources.add(test);
      return placeholderFor({ test, steps }, filter);
    };
    for (const each of told.filter(({ key }) => key === name || key?.endsWith(`.${name}`))) {
      if (value === MASK || jsonEqual(value, each.value)) return use(each);
      // The parameter's type has converted it.
      if (value === stringifyJson(each.value)) return use(each, " | text");
      if (typeof each.value === "string" && jsonEqual(value, tryParseJson(each.value))) return use(each, " | json");
    }
    // The others stood among text, or inside JSON, where a number is told from a like one only by its key.
    const loose = told.filter(({ key }) => key === undefined || name === "uri");
    const same = loose.find((each) => jsonEqual(value, each.value));
    if (same && (typeof value !== "number" || namesIdentity(name) || same.steps.at(-1) === name)) return use(same);
    if (typeof value !== "string") return undefined;
    const spell = (text: string, [each, ...others]: Told[]): string => {
      if (!each) return String(escapePlaceholders(text));
      const pieces = splitAtWord(text, String(each.value)).map((piece) => spell(piece, others));
      const isSpellable = pieces.length > 1 && pieces.slice(0, -1).every((piece) => !piece.endsWith("$"));
      return isSpellable ? pieces.join(use(each, text === String(each.value) ? " | text" : "")) : spell(text, others);
    };
    const spelled = spell(value, loose);
    return spelled === escapePlaceholders(value) ? undefined : spelled;
  }

  #fillLeaf(value: Json, name: string, test: TestDraft, filled: Filled): Json {
    const text = String(value);
    const key = keyFor(name, value);
    const use = (source: Source): string => {
      if (isVolatile(source.name, source.value)) filled.captured.push(String(source.value));
      filled.sources.add(source.test);
      this.#usersOf.set(source, (this.#usersOf.get(source) ?? new Set()).add(test));
      return placeholderFor(source);
    };
    const source = this.#sources.get(key);
    if (source && (isDistinct(value) || namesIdentity(name))) return use(source);
    if (text.includes(MASK)) filled.obstacle = PUT_BACK_MASKED;
    if (typeof value !== "string") return value;

    for (const [id, owner] of this.#ids) {
      const isPart = isDistinct(id) || (/^\w+:\/\//.test(value) && value.endsWith(`/${id}`));
      const pieces = !isPart ? [] : isDistinct(id) ? splitAtWord(value, id) : [value.slice(0, -id.length), ""];
      // A dollar sign before a placeholder would escape it.
      const isSpellable = pieces.slice(0, -1).every((piece) => !piece.endsWith("$"));
      if (pieces.length > 1 && id !== value && isSpellable) return pieces.map(escapePlaceholders).join(use(owner));
    }
    const mayBeMadeUp = (namesIdentity(name) || looksGenerated(value)) && !this.#hostsOwn.has(key) && /\d/.test(value);
    const teller = mayBeMadeUp && this.#prose.find((each) => splitAtWord(String(each.value), value).length > 1);
    if (teller) {
      filled.obstacle ??= `The value of ${name} came from within the text of ${teller.test.id}, where no placeholder reaches. If it is the same in every run, remove skip.`;
    } else if (isDistinct(value)) {
      const users = this.#hostsOwn.get(key) ?? [];
      for (const user of users) if (user !== test) filled.relatives.add(user);
      this.#hostsOwn.set(key, [...users, test]);
    }
    return escapePlaceholders(value);
  }
}

/** Masks all look the same, so the key's name has to distinguish them. */
function keyFor(name: string, value: Json): string {
  return value === MASK ? `${MASK} ${wordsOf(name).at(-1)}` : stringifyJson(value);
}

export function isDistinct(value: Json): boolean {
  return typeof value === "string" ? value.length >= SHORTEST_DISTINCT : /^\d{7}/.test(String(value));
}

function placeholderFor({ test, steps }: Pick<Source, "test" | "steps">, filter = ""): string {
  const name = test.id.replaceAll("-", "_");
  test.settings = { storeAs: name, ...test.settings };
  return `\${{ ${name}${formatSteps(steps).slice(1)}${filter} }}`;
}

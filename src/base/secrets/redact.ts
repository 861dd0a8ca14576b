import { type Json, mapChildren, type Steps } from "../json/value.js";
import { replaceFields } from "./fields.js";
import { KnownValues, spellingsOf } from "./known-values.js";
import { replacePairs } from "./pairs.js";
import { kindOfName, type NameKind } from "./secret-names.js";
import { isDistinctive, LONGEST_SECRET, MASK, withoutScheme } from "./secret-values.js";
import { type Setting, secretsOfSetting } from "./settings.js";
import { replaceShapes } from "./shapes.js";

export { LONGEST_SECRET, MASK };

const CUT_STEP = 509;

const PLAIN_NAME = /^[_$]?[a-z]{1,19}(?:[A-Z_][a-z]{1,19})*$/;
const URL_USER = /(?<=:\/\/)[^\s/:@]{1,256}(?=:?@)/g;

const hide = (): string => MASK;

/** Another program's masking rules, where they go beyond ours. */
export interface MaskProfile {
  mask: string;
  /** Keys that hold a secret, besides those that we know. */
  isSecretKey(key: string): boolean;
  /** Whether this value under such a key is masked as a whole. Otherwise only strings are. */
  hidesWhole(key: string, value: Json): boolean;
  /** Each match is masked as a whole, after the known secrets and before our own patterns. */
  patterns?: RegExp[];
  /** For output that must be the same on every machine, of servers that do not inherit our variables. */
  ignoresOurEnvironment?: boolean;
}

/** What a redactor has learned. */
class LearnedSecrets {
  readonly #values = new KnownValues();
  /** These are searched for secrets only when a text is, so that a server's start does not wait for that. */
  readonly settings: Setting[] = [];
  /** By name, values that are secret even though the name does not suggest it. */
  readonly marked = new Map<string, Set<string>>();

  add(spellings: string[]): void {
    for (const spelling of spellings) this.#values.add(spelling);
  }

  find(text: string): [number, number][] {
    for (let setting = this.settings.pop(); setting; setting = this.settings.pop())
      this.add(secretsOfSetting(...setting).flatMap(distinctiveSpellings));
    return this.#values.find(text);
  }
}

function distinctiveSpellings(secret: string): string[] {
  const credential = withoutScheme(secret);
  // Logs arrive line by line, so each line of a key has to be known by itself.
  const lines = credential.split(/\r?\n/).filter((line) => !line.startsWith("-----"));
  return [...new Set([credential, ...lines].map((each) => each.trim()))].filter(isDistinctive).flatMap(spellingsOf);
}

/** Knows the secrets, and finds them in text and data. Output is masked through the functions of boundary.ts. */
export class Redactor {
  readonly #own = new LearnedSecrets();
  readonly #ofScopes = new LearnedSecrets();
  readonly #scopes = new Map<string, Redactor>();
  #reads = [this.#own, this.#ofScopes];
  #writes = [this.#own];

  /** `masks` is false only for `--show-secrets`. */
  constructor(
    readonly masks = true,
    private readonly profile?: MaskProfile,
  ) {}

  /**
   * A child redactor for one suite, also registered as `alias`. It inherits this one's secrets, but not those of other
   * suites. This one masks the secrets of all its children.
   */
  scope(name: string, alias = name): Redactor {
    const scope = this.#scopes.get(name) ?? new Redactor(this.masks, this.profile);
    scope.#reads = [scope.#own, ...this.#reads.filter((each) => each !== this.#ofScopes)];
    scope.#writes = [scope.#own, this.#ofScopes];
    this.#scopes.set(name, scope).set(alias, scope);
    return scope;
  }

  findScope(name: string): Redactor | undefined {
    return this.#scopes.get(name);
  }

  /** This redactor with masking on, for output that must not depend on `--show-secrets`. */
  get masking(): Redactor {
    if (this.masks) return this;
    const twin = new Redactor(true, this.profile);
    twin.#reads = this.#reads;
    return twin;
  }

  /** Learns a secret, to mask it in any text. A weak one is skipped, since it could be an ordinary word. */
  addSecret(secret: string): void {
    this.#learn(distinctiveSpellings(secret));
  }

  /** Learns a value that the user listed as a secret, however weak it is. */
  addLiteral(secret: string): void {
    this.addSecret(secret);
    this.#learn(secret.length < 6 ? [secret, JSON.stringify(secret).slice(1, -1)] : spellingsOf(secret));
  }

  /** Learns those of another redactor's secrets that occur in `value`, and returns it. */
  adopt(other: Redactor, value: Json): Json {
    if (typeof value !== "string") return mapChildren(value, (child) => this.adopt(other, child));
    for (const learned of other === this ? [] : other.#reads)
      for (const [start, end] of learned.find(value)) this.addLiteral(value.slice(start, end));
    return value;
  }

  /** Learns the value of a field that is known to be secret, as when a schema marks it. */
  addField(name: string, secret: string): void {
    this.addSecret(secret);
    this.mark(name, secret);
  }

  /** Masks this value under this name only. `?name` is a parameter of a URL, and `@` is its user. */
  mark(name: string, secret: string): void {
    if (secret)
      for (const { marked } of this.#writes) marked.set(name, (marked.get(name) ?? new Set<string>()).add(secret));
  }

  /** Learns the secrets among variables or headers. */
  addEnvironment(variables: Record<string, string | undefined>): void {
    if (variables === process.env && this.profile?.ignoresOurEnvironment) return;
    for (const [name, value = ""] of Object.entries(variables))
      for (const { settings } of this.#writes) settings.push([name, value]);
  }

  /** Learns the values under secret-looking keys, at any depth, since a server may repeat them anywhere. */
  addData(value: Json | undefined): void {
    replaceFields(value ?? null, [], {
      kindOf: kindOfName,
      leaf: (field, name, isSecret) => {
        // A value under `key` is too often an id to mask it everywhere else.
        if (isSecret && typeof field === "string" && !/^keys?$/i.test(name)) this.addSecret(field);
        return field;
      },
    });
  }

  text(text: string): string {
    if (!this.masks) return text;
    let masked = replacePairs(this.credentials(text), hide, this.#kindOf, this.#isMarked);
    if (masked.includes("@")) masked = masked.replace(URL_USER, (user) => (this.#isMarked("@", user) ? MASK : user));
    return this.profile && masked !== text ? masked.replaceAll(MASK, this.profile.mask) : masked;
  }

  /** Masks only known secrets and recognisable credentials. Unlike `text`, it ignores names. */
  credentials(text: string): string {
    if (!this.masks) return text;
    let masked = this.#maskKnown(text);
    for (const pattern of this.profile?.patterns ?? []) masked = masked.replace(pattern, MASK);
    return replaceShapes(masked, hide);
  }

  /** `credentials` for an object's key. A weak secret is left there, since it may be part of any field's name. */
  readonly key = (key: string): string =>
    !this.masks || key.length < 8 || PLAIN_NAME.test(key)
      ? key
      : replaceShapes(this.#maskKnown(key, isDistinctive), hide);

  /** An offset at or shortly before `wanted` that splits no secret and no character. Failing that, the end of the text. */
  cutOutsideSecrets(text: string, wanted: number): number {
    const start = Math.max(0, wanted - 2 * LONGEST_SECRET);
    const around = text.slice(start);
    const whole = this.text(around);
    for (let place = wanted; place > Math.max(0, wanted - LONGEST_SECRET); place -= CUT_STEP) {
      const cut = /[\udc00-\udfff]/.test(text.charAt(place)) ? place + 1 : place;
      if (whole === around || this.text(text.slice(start, cut)) + this.text(text.slice(cut)) === whole) return cut;
    }
    return text.length;
  }

  /** Masks secrets inside strings, and whole values with secret-looking keys. Returns `value` itself if it has none. */
  json(value: Json, isUnderSecretName = false): Json {
    return this.part(value, isUnderSecretName ? ["secret"] : []);
  }

  /** `json` for a part of a document, which on its own would lack the keys that mark it as a secret. */
  part(value: Json, steps: Steps): Json {
    if (!this.masks) return value;
    const { profile } = this;
    const mask = profile?.mask ?? MASK;
    const hidesWhole = (key: string, child: Json): boolean =>
      (kindOfName(key) === "certain" || profile?.isSecretKey(key) === true) && profile?.hidesWhole(key, child) === true;
    const keys = steps.filter((step) => typeof step === "string");
    if (keys.some((key) => hidesWhole(key, value))) return mask;
    return replaceFields(value, keys, {
      kindOf: this.#kindOf,
      key: this.key,
      whole: profile && ((key, child) => (hidesWhole(key, child) ? mask : undefined)),
      leaf: (field, name, isSecret) => {
        if (isSecret || this.#isMarked(name, String(field))) return mask;
        return typeof field === "string" ? this.text(field) : field;
      },
    });
  }

  /** `json` for plain data of a known shape, which has no number under a secret's name. */
  data<T>(value: T): T {
    return this.json(value as Json) as T;
  }

  #learn(spellings: string[]): void {
    for (const learned of this.#writes) learned.add(spellings);
  }

  #maskKnown(text: string, only?: (secret: string) => boolean): string {
    if (this.#reads.every((learned) => learned.find(text).length === 0)) return text;
    // A short secret must not be found inside a mask, in text that is masked twice.
    const parts = text.split(MASK).map((part) => {
      let output = "";
      let copied = 0;
      for (const [start, end] of this.#reads.flatMap((learned) => learned.find(part)).sort(([a], [b]) => a - b)) {
        if (only?.(part.slice(start, end)) === false) continue;
        if (start > copied || output === "") output += part.slice(copied, start) + MASK;
        copied = Math.max(copied, end);
      }
      return output + part.slice(copied);
    });
    return parts.join(MASK);
  }

  readonly #isMarked = (name: string, value: string): boolean =>
    this.#reads.some(({ marked }) => marked.get(name)?.has(value));

  readonly #kindOf = (name: string): NameKind => (this.profile?.isSecretKey(name) ? "certain" : kindOfName(name));
}

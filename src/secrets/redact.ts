import { type Json, type JsonObject, mapChildren, type Steps } from "../json/value.js";
import { isSecretName, isSecretVariable, isSetting } from "./secret-names.js";

export const MASK = "[REDACTED]";

// A shorter value would be found in ordinary words. It is still masked under a secret-looking name.
const SHORTEST_SECRET = 6;
const LONGEST_NAME = 256;
/** How far past a cut the rest of a secret is looked for. */
export const LONGEST_SECRET = 8192;
const CUT_STEP = 509;

const PATTERNS: [RegExp, string][] = [
  [
    /\b(Bearer +)(?![a-z_]{1,40}=\\?"\S)(?=[\w.~+/=-]{0,64}[\d_=]|\w{20}|[\w.-]{32})[\w.~+/=-]{8}[\w.~+/=-]*/gi,
    `$1${MASK}`,
  ],
  [/(authorization['"]?: {0,8}['"]?Basic +)[\w+/=]{8}[\w+/=]*/gi, `$1${MASK}`],
  [/(:\/\/[^\s/:@"]{0,256}:)[^\s/@"]{1,256}@/g, `$1${MASK}@`],
  [
    /\b(?:sk-(?:proj-|svcacct-|admin-|ant-|or-v1-|(?=\w{16}))|[sr]k_(?:live|test)_|gh[pousr]_|github_pat_|glpat-|xox[abprs]-)[\w-]{16}[\w-]*/g,
    MASK,
  ],
  [/\b(?:AKIA|ASIA)[A-Z\d]{16}\b/g, MASK],
  [/(?<![\w-])eyJ[\w-]{8,4096}\.eyJ[\w-]+\.[\w-]*/g, MASK],
  [/-----BEGIN [A-Z ]{0,32}PRIVATE KEY-----[\s\S]*?(?:-----END [A-Z ]{0,32}PRIVATE KEY-----|$)/g, MASK],
];
// The start of `"password": "…"` in JSON or a Python dict that travels as text, or of `token=…` in a URL, a flag or a
// log line. The value is matched apart, so that a harmless pair cannot swallow a secret one inside it.
// It may also be the first text of a list.
const PAIR_START =
  /(?:=|["'] {0,8}:\s{0,8}(?=["'[]))(?<=(?<![\w-])([\w-]{1,64})(?:=|["'] {0,8}:\s{0,8}))(?:(\[\s{0,64})?(["'])|(?<==))/g;
const NEXT_IN_LIST = /["']\s{0,64},\s{0,64}(["'])/y;
const VALUES: Record<string, RegExp> = {
  '"': /(?:[^"\\]|\\.){1,8192}/y,
  "'": /(?:[^'\\]|\\.){1,8192}/y,
  "": /(?!=)[^\s&"'\\]+/y,
};
const WORTH_A_LOOK = /bearer |basic |:\/\/|sk-|k_|gh[pousr]_|_pat_|glpat-|xox|A[KS]IA|eyJ|-----|=|["'] ?:/i;

/** How another program masked, as far as that goes beyond our own rules. */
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

/** The one place where secrets are masked on their way out. It never sees what is sent or what an assertion checks. */
export class Redactor {
  readonly #secrets = new Set<string>();
  readonly #names = new Map<string, boolean>();
  #known: RegExp | undefined;

  /** `masks` is false only for `--show-secrets`. */
  constructor(
    readonly masks = true,
    private readonly profile?: MaskProfile,
  ) {}

  /** Learns a value, with the spellings in which it travels: JSON-escaped, URL-encoded and Base64. */
  addSecret(secret: string): void {
    const credential = /^(?:Bearer|Basic|Token) +(.+)/i.exec(secret)?.[1] ?? secret;
    // Logs arrive line by line, so each line of a key has to be known by itself.
    for (const value of new Set([credential, ...credential.split(/\r?\n/)])) {
      if (value.trim().length < SHORTEST_SECRET || this.#secrets.has(value)) continue;
      const bytes = Buffer.from(value);
      this.#secrets.add(value).add(JSON.stringify(value).slice(1, -1)).add(encodeURIComponent(bytes.toString()));
      this.#secrets.add(bytes.toString("base64").replace(/=+$/, ""));
      this.#known = undefined;
    }
  }

  /** Learns a value that the user named as a secret, however short it is. */
  addLiteral(secret: string): void {
    this.addSecret(secret);
    if (secret === "" || this.#secrets.has(secret)) return;
    this.#secrets.add(secret).add(JSON.stringify(secret).slice(1, -1));
    this.#known = undefined;
  }

  /** Learns the values of the variables whose names look secret. */
  addEnvironment(variables: Record<string, string | undefined>): void {
    if (variables === process.env && this.profile?.ignoresOurEnvironment) return;
    for (const [name, value] of Object.entries(variables)) {
      if (value && value.length >= SHORTEST_SECRET && isSecretVariable(name) && !isSetting(value))
        this.addSecret(value);
    }
  }

  /** Learns the strings under secret-looking keys, at any depth, since a server may repeat them anywhere. */
  addData(value: Json | undefined): void {
    if (typeof value !== "object" || value === null) return;
    if (Array.isArray(value)) {
      for (const item of value) this.addData(item);
      return;
    }
    for (const key in value) {
      const child = (value as JsonObject)[key];
      if (typeof child !== "string") this.addData(child);
      else if (this.#isSecretName(key) && !isSetting(child)) this.addSecret(child);
    }
  }

  text(text: string): string {
    if (!this.masks) return text;
    const masked = this.#maskText(text);
    return this.profile && masked !== text ? masked.replaceAll(MASK, this.profile.mask) : masked;
  }

  /** A place at or shortly before `wanted` that splits no secret and no character. Failing that, the end of the text. */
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

  #maskText(text: string): string {
    let masked = text;
    if (this.#secrets.size > 0) {
      // The mask is among them, so that a short secret is not found inside one in text that is masked twice.
      this.#known ??= anyOf([MASK, ...this.#secrets]);
      masked = masked.replace(this.#known, MASK);
    }
    for (const pattern of this.profile?.patterns ?? []) masked = masked.replace(pattern, MASK);
    if (!WORTH_A_LOOK.test(masked)) return masked;
    for (const [pattern, replacement] of PATTERNS) masked = masked.replace(pattern, replacement);
    return this.#maskPairs(masked);
  }

  /** Masks secrets inside strings, and whole strings under secret-looking keys. Returns `value` itself if it has none. */
  json(value: Json, isUnderSecretName = false): Json {
    if (!this.masks) return value;
    const mask = this.profile?.mask ?? MASK;
    if (typeof value === "string") return isUnderSecretName && !isSetting(value) ? mask : this.text(value);
    // An object under such a key is walked as usual: it is most often the schema of a `password` parameter.
    return mapChildren(value, (child, step) => {
      if (typeof step === "number") return this.json(child, isUnderSecretName);
      const isSecret = this.#isSecretKey(step);
      return isSecret && this.profile?.hidesWhole(step, child) ? mask : this.json(child, isSecret);
    });
  }

  /** `json` for a part of a document. Taken out of it, the part would lose the keys that mark it as a secret. */
  part(value: Json, steps: Steps): Json {
    const { profile } = this;
    const keys = steps.filter((step) => typeof step === "string");
    const isHidden = profile && keys.some((key) => this.#isSecretKey(key) && profile.hidesWhole(key, value));
    return isHidden && this.masks ? profile.mask : this.json(value, this.#isSecretKey(keys.at(-1) ?? ""));
  }

  /** `json` for plain data of a known shape. Masking only swaps strings, so the shape holds. */
  data<T>(value: T): T {
    return this.json(value as Json) as T;
  }

  #maskPairs(text: string): string {
    let output = "";
    let copied = 0;
    PAIR_START.lastIndex = 0;
    for (let pair = PAIR_START.exec(text); pair; pair = PAIR_START.exec(text)) {
      const [, name = "", list, firstQuote = ""] = pair;
      if (!this.#isSecretKey(name)) continue;
      let at = PAIR_START.lastIndex;
      for (let pattern = VALUES[firstQuote]; pattern; ) {
        pattern.lastIndex = at;
        const value = pattern.exec(text)?.[0] ?? "";
        if (!isSetting(value)) {
          output += `${text.slice(copied, at)}${MASK}`;
          copied = PAIR_START.lastIndex = at + value.length;
        }
        NEXT_IN_LIST.lastIndex = at + value.length;
        const quote = list && NEXT_IN_LIST.exec(text)?.[1];
        pattern = quote ? VALUES[quote] : undefined;
        at = NEXT_IN_LIST.lastIndex;
      }
    }
    return output + text.slice(copied);
  }

  #isSecretKey(name: string): boolean {
    return this.#isSecretName(name) || (name.length <= LONGEST_NAME && this.profile?.isSecretKey(name) === true);
  }

  #isSecretName(name: string): boolean {
    if (name.length > LONGEST_NAME) return false;
    let secret = this.#names.get(name);
    if (secret === undefined) {
      // In capitals it is an environment variable, as when a server prints its own.
      secret = /^[A-Z\d_]+$/.test(name) ? isSecretVariable(name) : isSecretName(name);
      if (this.#names.size < 10_000) this.#names.set(name, secret);
    }
    return secret;
  }
}

function anyOf(values: Iterable<string>): RegExp {
  const longestFirst = [...values].sort((a, b) => b.length - a.length);
  return new RegExp(longestFirst.map((value) => value.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")).join("|"), "g");
}

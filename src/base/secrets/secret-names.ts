import { wordsOf } from "../text/words.js";

/**
 * How strongly a name suggests a secret. `password` is certain. `token` is ambiguous, since it may name a coin. `key`
 * is generic, since it usually names an entry. `token_url` is harmless.
 */
export type NameKind = "certain" | "ambiguous" | "generic" | "harmless" | "ordinary";

const LONGEST_NAME = 256;
const MOST_REMEMBERED = 10_000;

const PASSWORD = "passwords?|passwd|passphrase|passcode|secrets?|(?:api|access|private|secret)_?keys?";
const CREDENTIAL = [
  PASSWORD,
  "credentials?|cookies?|pwd",
  "(?:signing|encryption|license|subscription|account|master|auth)_?keys?",
  "(?:access|refresh|auth|oauth|api|bearer|id|session|security|secret|private|bot)_?tokens?",
].join("|");
// A name's last word says what the value is, except for these suffixes, which only give a variant or a format.
const VARIANT = "(?:_?\\d+|_(?:value|hash|base64|b64|raw|plain|confirm|confirmation))?$";

const CERTAIN = new RegExp(`(?:^|_)(?:${CREDENTIAL})${VARIANT}|password$`);
const CERTAIN_IN_VARIABLE = /_(?:token|pass|pat)$|^pass$|(?:secret|apikey)$/;
const AMBIGUOUS = new RegExp(`(?:token|(?:^|_)(?:tokens|auth|authorization|jwt|pass|pw|pat))${VARIANT}`);
const GENERIC = new RegExp(`(?:^|_)(?:(?:keys?|sig)${VARIANT}|(?:${PASSWORD}|token)_)|^x_(?:amz|goog)_signature$`);
const HARMLESS = new RegExp(
  [
    // Cursors and counts
    "(?:progress|page|paging|pagination|next|prev|previous|continuation|cursor|starting|skip|delta)_?tokens?",
    "(?:^|_)(?:resume|cancel|cancellation|sync|max|min|stop)_tokens?",
    "(?:^|(?:input|output|prompt|completion|total|num|cached|reasoning)_)tokens$",
    // Keys of data, and keys that are meant to be seen
    "(?:^|_)(?:sort|primary|foreign|partition|range|row|cache|idempotency|object|s3|project|issue|space|routing)_keys?$",
    "(?:^|_)(?:public|publishable|site|host|gpg)_keys?$",
    // Switches, and facts about a secret
    "^(?:has|is|no|use|uses|show|hide|ask|needs|requires?|include)_",
    "_(?:file|path|dir|sock|type|name|ids?|arn|url|uri|endpoint|host|servers?|user|username|methods?|mode|scheme)$",
    "_(?:provider|count|limit|length|ttl|expiry|at|in|enabled|required|supported|var|env|header|helper|prefix)$",
    "_(?:symbol|address|contract|mint|usage|status|policy|version|fingerprint)$",
  ].join("|"),
);

const SETTING =
  /^(?:|true|false|yes|no|on|off|null|nil|none|undefined|enabled|disabled|required|optional|default|str|string|include|omit|same-origin|basic|bearer|oauth2?)$/i;
const PLACEHOLDER =
  /^(?:<[A-Za-z_ .-]+>|\$?\{\{[\w .-]+\}\}|\$\{\w+\}|\{[a-z_]+\}|\$[A-Z_]+|YOUR_[A-Z_]+|\*+|\.{3}|…)$/;

const remembered = new Map<string, NameKind>();

/** The kind of a JSON key or a header. In capitals it is taken for a variable, and after a dash for a flag. */
export function kindOfName(name: string): NameKind {
  if (name.length > LONGEST_NAME) return "ordinary";
  let kind = remembered.get(name);
  if (kind === undefined) {
    kind = classify(wordsOf(name).join("_"), /^-|^(?!PASS$)[A-Z\d_]+$/.test(name));
    if (remembered.size < MOST_REMEMBERED) remembered.set(name, kind);
  }
  return kind;
}

function classify(words: string, isVariable: boolean): NameKind {
  if (HARMLESS.test(words)) return "harmless";
  if (CERTAIN.test(words) || (isVariable && CERTAIN_IN_VARIABLE.test(words))) return "certain";
  if (AMBIGUOUS.test(words)) return "ambiguous";
  return GENERIC.test(words) ? "generic" : "ordinary";
}

/** Whether a field with this name is likely to hold a secret, for when there is no value to look at. */
export function isSecretName(name: string): boolean {
  const kind = kindOfName(name);
  return kind === "certain" || kind === "ambiguous";
}

/** `isSecretName` for an environment variable or a header, where `STRIPE_KEY` may be a secret too. */
export function isSecretVariable(name: string): boolean {
  return isSecretName(name) || kindOfName(name) === "generic" || isSecretName(name.toUpperCase());
}

export function isSessionCookie(name: string): boolean {
  return /sid$|sess/i.test(name);
}

/** Whether a value under a secret-looking name is only a setting or a placeholder. */
export function isSetting(value: string): boolean {
  return value.length <= LONGEST_NAME && (SETTING.test(value) || PLACEHOLDER.test(value));
}

/** A new name for the variable that stands for a secret argument, in a suite or a command line that we write. */
export function argumentVariable(key: string, taken: string[]): string {
  const name = `MCP_ARG_${key.replace(/\W+/g, "_").toUpperCase()}`;
  return taken.includes(name) ? `${name}_${taken.length + 1}` : name;
}

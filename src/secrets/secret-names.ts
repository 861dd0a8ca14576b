import { wordsOf } from "../text/words.js";

const SECRET_WORD =
  /(?:^|_)(?:secrets?|passwords?|passwd|passphrase|credentials?|cookie|authorization|auth|pat|tokens?|(?:api|access|private|secret|signing|encryption|license|subscription)_?keys?)(?:_|$)/;
// Cursors, counts and facts about a secret, which are not secrets themselves.
const HARMLESS =
  /(?:progress|page|pagination|next|continuation|resume|cancel|cancellation|sync|max|min|stop)_tokens?|(?:^|(?:input|output|prompt|completion|total|num|cached|reasoning)_)tokens$|_(?:file|path|dir|sock|type|name|id|ids|url|uri|endpoint|host|server|servers|user|username|method|methods|mode|scheme|provider|count|limit|length|ttl|expiry|at|in|enabled|required|supported|var|header|helper|symbol|address|usage|status|policy)$/;
const SETTING =
  /^(?:|true|false|yes|no|on|off|null|none|undefined|enabled|disabled|required|optional|default|string|basic|bearer|oauth2?)$/i;

function words(name: string): string {
  return wordsOf(name).join("_");
}

/** Whether a JSON key, header or flag of this name usually holds a secret. */
export function isSecretName(name: string): boolean {
  const spelled = words(name);
  return SECRET_WORD.test(spelled) && !HARMLESS.test(spelled);
}

/** Whether a value under such a name only says how something is set up, as in `AUTH=disabled`. */
export function isSetting(value: string): boolean {
  return SETTING.test(value);
}

/** `isSecretName` for an environment variable or a header, where `STRIPE_KEY` and `PGPASSWORD` are secrets too. */
export function isSecretVariable(name: string): boolean {
  return isSecretName(name) || /_(?:key|pass|pwd)$|(?:password|secret|token)$/.test(words(name));
}

/** A new name for the variable that stands for a secret argument, in a suite or a command line that we write. */
export function argumentVariable(key: string, taken: string[]): string {
  const name = `MCP_ARG_${key.replace(/\W+/g, "_").toUpperCase()}`;
  return taken.includes(name) ? `${name}_${taken.length + 1}` : name;
}

import { wordsOf } from "./words.js";

const SECRET_WORD =
  /(?:^|_)(?:secrets?|passwords?|passwd|passphrase|credentials?|cookie|authorization|auth|pat|tokens?|(?:api|access|private|secret|signing|encryption|license|subscription)_?keys?)(?:_|$)/;
// Cursors, counts and facts about a secret, which are not secrets themselves.
const HARMLESS =
  /(?:progress|page|next|continuation|cancel|cancellation|sync|max|min|stop)_tokens?|_(?:file|path|dir|sock|type|name|id|ids|url|uri|endpoint|host|server|servers|user|username|method|methods|mode|scheme|provider|count|limit|length|ttl|expiry|at|in|enabled|required|supported|var|header|helper)$/;

function words(name: string): string {
  return wordsOf(name).join("_");
}

/** Whether a JSON key, header or flag of this name usually holds a secret. */
export function isSecretName(name: string): boolean {
  const spelled = words(name);
  return SECRET_WORD.test(spelled) && !HARMLESS.test(spelled);
}

/** The same for an environment variable or a header, where `STRIPE_KEY` and `PGPASSWORD` are secrets too. */
export function isSecretVariable(name: string): boolean {
  return isSecretName(name) || /_(?:key|pass|pwd)$|(?:password|secret|token)$/.test(words(name));
}

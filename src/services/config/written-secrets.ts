import { mayHoldPlaceholder } from "../../base/files/shape/placeholders.js";
import { entriesOf, type Json, listAt, mapChildren, objectAt, textAt } from "../../base/json/value.js";
import type { Redactor } from "../../base/secrets/redact.js";
import { learnSecrets } from "../../wire/target/target.js";

/** Learns the secrets in a server's entry as it is written, since an error may quote its lines. */
export function learnServerSecrets(entry: Json | undefined, redactor: Redactor): void {
  const server = withoutPlaceholders(entry ?? null);
  const texts = (key: string): Record<string, string> =>
    Object.fromEntries(entriesOf(objectAt(server, key) ?? {}).map(([name, value]) => [name, String(value)]));
  learnSecrets(redactor, { command: "", args: listAt(server, "args").map(String), env: texts("env") });
  learnSecrets(redactor, { url: textAt(server, "url") ?? "", headers: texts("headers") });
}

/** A placeholder only says where a secret is, and has to stay readable. */
export function withoutPlaceholders(value: Json): Json {
  return typeof value === "string" && mayHoldPlaceholder(value) ? "" : mapChildren(value, withoutPlaceholders);
}

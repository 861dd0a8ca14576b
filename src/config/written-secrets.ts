import { mayHoldPlaceholder } from "../files/placeholders.js";
import { entriesOf, type Json, objectAt } from "../json/value.js";
import type { Redactor } from "../text/redact.js";

/** Learns the secrets in a server's entry as it is written, since an error may quote its lines. */
export function learnServerSecrets(server: Json | undefined, redactor: Redactor): void {
  for (const key of ["env", "headers"]) {
    const entries = entriesOf(objectAt(server, key) ?? {}).map(([name, value]) => [name, String(value)] as const);
    redactor.addEnvironment(Object.fromEntries(entries.filter(([, value]) => !mayHoldPlaceholder(value))));
  }
}

import { leavesOf } from "../../base/json/leaves.js";
import { type Json, listAt, textAt, valueAt } from "../../base/json/value.js";
import { learnArguments, passwordFields } from "../../base/schema/arguments/password-fields.js";
import type { Redactor } from "../../base/secrets/redact.js";
import { isSecretName } from "../../base/secrets/secret-names.js";
import { looksIssued } from "../../base/secrets/secret-values.js";
import type { Frame } from "../../wire/trace/events.js";

const SHORTEST_ISSUED = 16;
const MAY_TEACH = /"[^\s"]{16}|"inputSchema"/;

/** Learns the secrets that either side names as such, since they may come up again under any name, or in prose. */
export class SecretLearner {
  readonly #inputSchemas = new Map<string | undefined, Json | undefined>();

  constructor(private readonly redactor: Redactor) {}

  learn({ from, text }: Frame, parsed: Json): void {
    if (from === "client") for (const message of [parsed].flat()) this.#learnSent(message);
    else if (MAY_TEACH.test(text)) for (const message of [parsed].flat()) this.#learnResult(valueAt(message, "result"));
  }

  #learnSent(message: Json): void {
    this.redactor.addData(message);
    const schema = this.#inputSchemas.get(textAt(message, "params", "name"));
    if (schema) learnArguments(this.redactor, valueAt(message, "params", "arguments"), schema);
  }

  #learnResult(result: Json | undefined): void {
    for (const tool of listAt(result, "tools")) {
      const schema = valueAt(tool, "inputSchema") ?? null;
      if (passwordFields(schema).length > 0) this.#inputSchemas.set(textAt(tool, "name") ?? "", schema);
    }
    for (const { name, value } of leavesOf(result)) {
      if (typeof value !== "string" || value.length < SHORTEST_ISSUED) continue;
      if (isSecretName(name) && looksIssued(value)) this.redactor.addSecret(value);
    }
  }
}

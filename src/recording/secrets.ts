import { leavesOf } from "../json/leaves.js";
import { type Json, valueAt } from "../json/value.js";
import type { Redactor } from "../secrets/redact.js";
import { isSecretName } from "../secrets/secret-names.js";
import type { Frame } from "../trace/events.js";

// A word such as the name of a coin may stand under `token` too, and would then be masked wherever it occurs.
const LOOKS_ISSUED = /^(?=\S*\d)\S{16,}$/;
const HAS_LONG_WORD = /"[^\s"]{16}/;
// Each one slows all masking, and a table of results can hold any number.
const MOST_ISSUED = 1000;

/** Learns the secrets that either side names as such, since they may come up again under any name, or in prose. */
export class SecretLearner {
  readonly #issued = new Set<string>();

  constructor(private readonly redactor: Redactor) {}

  learn({ from, text }: Frame, parsed: Json): void {
    if (from === "client") this.redactor.addData(parsed);
    else if (HAS_LONG_WORD.test(text)) for (const message of [parsed].flat()) this.#learnIssued(message);
  }

  #learnIssued(message: Json): void {
    for (const { name, value } of leavesOf(valueAt(message, "result"))) {
      if (this.#issued.size >= MOST_ISSUED) return;
      if (typeof value !== "string" || !LOOKS_ISSUED.test(value) || !isSecretName(name)) continue;
      this.#issued.add(value);
      this.redactor.addSecret(value);
    }
  }
}

import { type Json, mapChildren, valueAt } from "../../base/json/value.js";
import type { Redactor } from "../../base/secrets/redact.js";
import { argumentVariable } from "../../base/secrets/secret-names.js";

/** The secrets among the values that are sent, each with the variable that stands for it in what we write. */
export class Secrets {
  readonly variables = new Map<string, string>();

  constructor(private readonly redactor: Redactor) {}

  /** For the user's values, where a key such as `password` marks a secret. */
  addGiven(value: Json): void {
    this.redactor.addData(value);
    this.#addDiffering(value, this.redactor.json(value), "value");
  }

  /** For generated values, where a `password` is only "a". A schema's default may still be a real key. */
  addGenerated(value: Json): void {
    const masked = (part: Json): Json =>
      typeof part === "string" ? this.redactor.text(part) : mapChildren(part, masked);
    this.#addDiffering(value, masked(value), "value");
  }

  #addDiffering(value: Json | undefined, masked: Json | undefined, key: string): void {
    if (value === masked || value === null) return;
    if (typeof value === "string") {
      if (!this.variables.has(value)) this.variables.set(value, argumentVariable(key, [...this.variables.values()]));
      return;
    }
    for (const [name, child] of Object.entries(value ?? {})) {
      const isItem = Array.isArray(value);
      this.#addDiffering(child, valueAt(masked, isItem ? Number(name) : name), isItem ? key : name);
    }
  }
}

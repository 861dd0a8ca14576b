import { escapePlaceholders } from "../../../../base/files/shape/placeholders.js";
import { type Json, type JsonObject, mapChildren } from "../../../../base/json/value.js";
import { MASK } from "../../../../base/secrets/redact.js";
import { argumentVariable } from "../../../../base/secrets/secret-names.js";

/** A variable that must be set, and the key whose value it holds. */
export interface Variable {
  name: string;
  key: string;
}

/** Converts masked data for a suite: each string with a mask becomes a variable, and the rest is literal. */
export class Variables {
  readonly all: Variable[] = [];

  template(masked: JsonObject): JsonObject {
    return this.unmask(escapePlaceholders(masked) as JsonObject);
  }

  /** For data whose other text is escaped already. */
  unmask(masked: JsonObject): JsonObject {
    return this.#unmask(masked, "value") as JsonObject;
  }

  #unmask(value: Json, key: string): Json {
    if (typeof value !== "string")
      return mapChildren(value, (child, step) => this.#unmask(child, typeof step === "string" ? step : key));
    if (!value.includes(MASK)) return value;
    const taken = this.all.map(({ name }) => name);
    const name = argumentVariable(key, taken);
    this.all.push({ name, key });
    return `\${{ env.${name} }}`;
  }
}

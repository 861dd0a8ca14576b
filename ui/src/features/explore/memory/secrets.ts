import { childrenOf, entriesOf, isObject, type Json } from "../../../../../src/base/json/value.js";
import { passwordFields } from "../../../../../src/base/schema/arguments/password-fields.js";
import { MASK, Redactor } from "../../../../../src/base/secrets/redact.js";
import { isSecretName } from "../../../../../src/base/secrets/secret-names.js";

export type SecretTest = (name: string) => boolean;

const redactor = new Redactor();

export const looksSecret: SecretTest = isSecretName;

/** A name is secret by its look, or because the schema marks it anywhere as a password or as write-only. */
export function secretNamesOf(schema: Json): SecretTest {
  const marked = new Set(passwordFields(schema));
  return (name) => marked.has(name) || looksSecret(name);
}

/** Whether any part of a value is a secret, is under a secret name, or stands in for one. */
export function holdsSecret(value: Json, isSecret: SecretTest): boolean {
  if (typeof value === "string") return value.includes(MASK) || redactor.text(value) !== value;
  if (isObject(value) && (Object.keys(value).some(isSecret) || redactor.json(value) !== value)) return true;
  return childrenOf(value).some((child) => holdsSecret(child, isSecret));
}

export function holdsMask(value: Json | undefined): boolean {
  return typeof value === "string" ? value.includes(MASK) : childrenOf(value).some(holdsMask);
}

/** Omits each masked property. An array is omitted entirely, since a gap would shift its items. */
export function withoutMasked(value: Json): Json | undefined {
  if (isObject(value)) return Object.fromEntries(entriesOf(value).map(([name, child]) => [name, withoutMasked(child)]));
  const kept = Array.isArray(value)
    ? value.map((item) => (isObject(item) ? (withoutMasked(item) ?? item) : item))
    : value;
  return holdsMask(kept) ? undefined : kept;
}

// A schema's own examples and default. The server wrote them, so they may name somebody's machine.

import { entriesOf, isObject, type Json, type JsonObject, listAt } from "../../json/value.js";
import { hasAddressFormat, isPlainlyAddress, isReserved, mayNameHost } from "./addresses.js";
import { type Variant, variant } from "./kind.js";

const FROM_EXAMPLES = "an example from the schema";
const FROM_DEFAULT = "the default";
// Under such a name even a bare word, such as "db", is a host.
const ADDRESS_KEY = /(?:host|hostname|server|domain|url|uri|endpoint|address|addr|proxy|dsn)(?:e?s)?$/i;

export function suggestionsOf(form: JsonObject): Variant[] {
  return [
    ...listAt(form, "examples").flatMap((value) => variant(value, FROM_EXAMPLES)),
    ...variant(form.default, FROM_DEFAULT),
  ].filter(({ value }) => !holdsAddress(value, hasAddressFormat(form)));
}

export function isSuggestion({ why }: Variant): boolean {
  return why === FROM_EXAMPLES || why === FROM_DEFAULT;
}

/** Whether a suggestion is an address by the name of the property that it is for. */
export function suggestsAddress(key: string, proposal: Variant): boolean {
  return isSuggestion(proposal) && holdsAddress(proposal.value, ADDRESS_KEY.test(key));
}

/** Whether a value for this property could reach a real host. A dot alone, as in `main.go`, is not enough here. */
export function isAddressFor(key: string, form: JsonObject, value: Json): boolean {
  return holdsAddress(value, hasAddressFormat(form) || ADDRESS_KEY.test(key), isPlainlyAddress);
}

function holdsAddress(value: Json, isAddress: boolean, namesHost = mayNameHost): boolean {
  if (typeof value === "string") return namesHost(value) || (isAddress && value !== "" && !isReserved(value));
  if (Array.isArray(value)) return value.some((item) => holdsAddress(item, isAddress, namesHost));
  if (!isObject(value)) return false;
  return entriesOf(value).some(
    ([key, child]) => namesHost(key) || holdsAddress(child, ADDRESS_KEY.test(key), namesHost),
  );
}

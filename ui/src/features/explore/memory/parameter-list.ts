import { stringifyJson } from "../../../../../src/base/json/codec.js";
import {
  entriesOf,
  isObject,
  type Json,
  listAt,
  objectAt,
  textAt,
  valueAt,
} from "../../../../../src/base/json/value.js";
import type { Offer } from "../../../../../src/faces/web/explore/offers.js";
import { holdsSecret, looksSecret } from "./secrets.js";

export interface Parameter {
  name: string;
  value: Json;
  /** The server that it came from. MCP Explorer kept none, and 0.6.0 no identity. */
  server?: { identity?: string; name: string };
}

export const PARAMETERS_VERSION = 2;

const MOST_OF_A_SERVER = 200;
const MOST_IN_ALL = 1000;
const LONGEST_VALUE = 4000;
const FLAG_NAME = /^(?:force|confirm|overwrite|recursive|cascade|dry[-_]?run|yes)(?:d|ed)?(?:$|[-_])/i;
const FLAG_TEXT = /^(?:true|false|yes|no|on|off)$/i;

/** The oldest first, as in all lists here. */
export function parseParameters(stored: Json | undefined): Parameter[] {
  return listAt(stored, "parameters").flatMap((each) => {
    const [name, value, serverName] = [textAt(each, "name"), valueAt(each, "value"), textAt(each, "server", "name")];
    const server =
      serverName === undefined ? undefined : { identity: textAt(each, "server", "identity"), name: serverName };
    return name === undefined || value === undefined ? [] : [{ name, value, server }];
  });
}

/** MCP Explorer's values by name, with the addresses that 0.6.0 kept beside them. Its passwords are left behind. */
export function migratedParameters(values: Json | undefined, sources: Json | undefined): Parameter[] {
  return entriesOf(objectAt(values) ?? {})
    .filter(([name, value]) => !holdsSecret({ [name]: value }, looksSecret))
    .map(([name, value]) => {
      const address = textAt(sources, "byName", name);
      return { name, value, server: address === undefined ? undefined : { name: address } };
    });
}

export function canBeStored(name: string, value: Json): boolean {
  return name.length + stringifyJson(value).length <= LONGEST_VALUE && !holdsSecret({ [name]: value }, looksSecret);
}

/** A value replaces only the same server's of that name. */
export function withOffer(all: Parameter[], { server: { identity, name: serverName }, values }: Offer): Parameter[] {
  // A server with no name goes by its address.
  const server = { identity, name: holdsSecret(serverName, looksSecret) ? "" : serverName };
  const fresh = entriesOf(values).flatMap(([name, value]) =>
    canBeStored(name, value) ? [{ name, value, server }] : [],
  );
  const isOwn = (parameter: Parameter): boolean => parameter.server?.identity === identity;
  const kept = [...all.filter((old) => !isOwn(old) || !fresh.some(({ name }) => name === old.name)), ...fresh];
  const surplus = new Set(kept.filter(isOwn).slice(0, -MOST_OF_A_SERVER));
  return kept.filter((parameter) => !surplus.has(parameter)).slice(-MOST_IN_ALL);
}

export function isForeign({ server }: Parameter, identity: string): boolean {
  return server !== undefined && server.identity !== identity;
}

/** What may be filled into this server's forms, the newest of each name. The rest is only offered. */
export function fillable(all: Parameter[], identity: string): Parameter[] {
  const byName = new Map(all.filter((each) => !isForeign(each, identity)).map((each) => [each.name, each]));
  return [...byName.values()].filter(({ name, value }) => !holdsFlag(value, name));
}

/** A flag is a decision about one call, such as to force it, and not a fact that the next one shares. */
function holdsFlag(value: Json, name = ""): boolean {
  if (FLAG_NAME.test(name) || typeof value === "boolean") return true;
  if (isObject(value)) return entriesOf(value).some(([key, child]) => holdsFlag(child, key));
  return Array.isArray(value) ? value.some((item) => holdsFlag(item)) : FLAG_TEXT.test(String(value));
}

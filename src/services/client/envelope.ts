import { isObject, type Json, type JsonObject, objectAt, setOwn, withKey } from "../../base/json/value.js";
import { routingHeaders } from "../../wire/protocol/headers.js";
import { type LogLevel, META } from "../../wire/protocol/messages.js";
import { type Revision, STATELESS } from "../../wire/protocol/revisions.js";
import type { Outgoing } from "./channel.js";

/** Who we say we are. The handshake says it once; in the stateless era every request does. */
export interface Identity {
  clientInfo: JsonObject;
  capabilities: JsonObject;
  logLevel?: LogLevel;
  /** See ConnectOptions. */
  meta?: JsonObject;
  offeredRevision?: string;
  acceptUnknownRevision?: boolean;
}

export function versionHeader(revision: Revision): Record<string, string> {
  return { "MCP-Protocol-Version": revision };
}

/** Adds the keys that the user wants in the `_meta` of every request. */
export function withUsersMeta(params: Json | undefined, { meta }: Identity): Json | undefined {
  const fields = params ?? {};
  return meta && isObject(fields) ? withKey(fields, "_meta", { ...meta, ...objectAt(fields, "_meta") }) : params;
}

/** Adds the headers and `_meta` that the revision requires. What the caller put in `_meta` wins. */
export function withEnvelope(method: string, own: Json | undefined, revision: Revision, identity: Identity): Outgoing {
  const params = withUsersMeta(own, identity);
  const headers = versionHeader(revision);
  if (revision !== STATELESS) return { method, params, headers };
  const fields = params ?? {};
  // Params that are no object are wrong on purpose, and have no room for `_meta`.
  if (!isObject(fields))
    return { method, params, headers: { ...headers, ...routingHeaders(method, {}) }, isStateless: true };
  const meta: JsonObject = {
    [META.protocolVersion]: revision,
    [META.clientInfo]: identity.clientInfo,
    [META.clientCapabilities]: identity.capabilities,
  };
  if (identity.logLevel) meta[META.logLevel] = identity.logLevel;
  const given = objectAt(fields, "_meta");
  for (const key in given) setOwn(meta, key, given[key]);
  Object.assign(headers, routingHeaders(method, fields));
  return { method, params: withKey(fields, "_meta", meta), headers, isStateless: true };
}

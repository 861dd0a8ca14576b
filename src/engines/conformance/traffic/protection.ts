import { tryParseJson } from "../../../base/json/codec.js";
import { type JsonObject, objectAt } from "../../../base/json/value.js";
import { bearerChallenge, renamedChallenge } from "../../../wire/protocol/challenge.js";
import { settingsIn } from "../../../wire/target/fields.js";
import { type HttpTarget, isHttpTarget } from "../../../wire/target/target.js";
import { skip } from "../expect.js";
import type { Answer } from "../link/answer.js";
import { dial } from "../link/opening.js";
import { sideRequest } from "../link/side-request.js";
import { shared } from "../probe.js";
import type { ServerUnderTest } from "../server-under-test.js";

export interface Metadata {
  url: URL;
  /** The last response received while looking for it. */
  answer: Answer;
  document?: JsonObject;
  /** It is on an origin that the user has not allowed, and was not fetched. */
  isOutOfReach?: boolean;
}

/** What a server shows to a client with no credentials. */
export interface Protection {
  refusal: Answer;
  isBearer: boolean;
  /** The header that a gateway moved the challenge to. It is read there, so that only one rule reports this. */
  renamed?: string;
  /** Parameters of the challenge: `resource_metadata` and `scope`. */
  pointer?: string;
  scope?: string;
  resourceMetadata: Metadata;
  serverMetadata: Metadata;
  /** A bare Bearer challenge does not imply OAuth, since a fixed token has one too. */
  usesOAuth: boolean;
}

export const protection = shared(async (server): Promise<Protection> => {
  const refusal = await askAnonymously(server, "A request with no token");
  if (refusal.status === undefined && refusal.problem) throw refusal.problem;
  if ((refusal.status ?? 0) < 400) skip("The server needs no credentials.");
  const renamed = renamedChallenge(refusal.arrival.http?.headers.map(([name]) => name.toLowerCase()) ?? []);
  const challenge = bearerChallenge(refusal.header(renamed ?? "www-authenticate") ?? "");
  const [pointer, scope] = [challenge?.get("resource_metadata"), challenge?.get("scope")];
  const { origin } = new URL(bareTarget(server).url);
  const places =
    pointer !== undefined && /^https?:/i.test(pointer) && URL.canParse(pointer) ? [pointer] : wellKnownPlaces(server);
  const resourceMetadata = await firstDocument(server, places, refusal);
  const serverMetadata = await firstDocument(server, [`${origin}/.well-known/oauth-authorization-server`], refusal);
  // Some servers answer every path with some JSON.
  const { resource, authorization_servers: servers } = resourceMetadata.document ?? {};
  const signs = [pointer, scope, resource, servers, serverMetadata.document?.issuer];
  const usesOAuth = signs.some((sign) => sign !== undefined);
  return {
    refusal,
    renamed,
    isBearer: challenge !== undefined,
    pointer,
    scope,
    resourceMetadata,
    serverMetadata,
    usesOAuth,
  };
});

function wellKnownPlaces(server: ServerUnderTest): string[] {
  const { origin, pathname } = new URL(bareTarget(server).url);
  const root = `${origin}/.well-known/oauth-protected-resource`;
  return [`${root}${pathname.replace(/\/$/, "")}`, root];
}

/** The resource metadata as a client finds it with no challenge to guide it. */
export function wellKnownMetadata(server: ServerUnderTest, before: Answer): Promise<Metadata> {
  return firstDocument(server, wellKnownPlaces(server), before);
}

/** An authorization server's own metadata, from the places that RFC 8414 and OpenID Connect give it. */
export function issuerMetadata(server: ServerUnderTest, { origin, pathname }: URL, before: Answer): Promise<Metadata> {
  const path = pathname.replace(/\/$/, "");
  const places = new Set([
    `${origin}/.well-known/oauth-authorization-server${path}`,
    `${origin}/.well-known/openid-configuration${path}`,
    `${origin}${path}/.well-known/openid-configuration`,
  ]);
  return firstDocument(server, [...places], before);
}

/** The revision's first request, with none of the user's credentials. */
export async function askAnonymously(
  server: ServerUnderTest,
  what: string,
  headers?: Record<string, string>,
): Promise<Answer> {
  const client = await dial(bareTarget(server), server.settings, server.revision);
  const overrides = { what, headers };
  try {
    return await (server.isStateless
      ? client.request("server/discover", undefined, overrides)
      : client.initialize(server.revision, overrides));
  } finally {
    await client.close();
    // A server whose clients interfere may have dropped the session in use, and a later probe would be blamed.
    if (client.peer.sessionId !== undefined || server.transport === "sse") await server.hangUp();
  }
}

/** Any header of the user's may be a credential, and so may the user part of the URL. */
export function bareTarget({ finder: { target } }: ServerUnderTest): HttpTarget {
  const reached = isHttpTarget(target) ? target : skip("The server has no URL.");
  const url = new URL(reached.url);
  url.username = url.password = "";
  return { ...settingsIn("network", reached), transport: "streamable-http", url: url.href };
}

async function firstDocument(
  server: ServerUnderTest,
  [place = "", ...others]: string[],
  before: Answer,
): Promise<Metadata> {
  const found = await fetchDocument(server, new URL(place), before);
  return found.document || found.isOutOfReach || others.length === 0 ? found : firstDocument(server, others, before);
}

/** Redirects are followed here, so that no hop leaves the allowed origins. */
async function fetchDocument(server: ServerUnderTest, url: URL, before: Answer, hops = 0): Promise<Metadata> {
  const { settings } = server;
  const allowed = [bareTarget(server).url, ...(settings.allowOrigins ?? [])].map((each) => new URL(each).origin);
  if (!allowed.includes(url.origin)) return { url, answer: before, isOutOfReach: true };
  const noRedirects = { ...settings, limits: { ...settings.limits, redirects: 0 } };
  const request = { what: `GET ${url.pathname}`, method: "GET", headers: { Accept: "application/json" } } as const;
  const answer = await sideRequest({ ...bareTarget(server), url: url.href }, noRedirects, request);
  const { status, problem, arrival } = answer;
  if (status === undefined && problem) throw problem;
  const location = answer.header("location");
  if (problem && location !== undefined && URL.canParse(location, url.href) && hops < settings.limits.redirects) {
    return fetchDocument(server, new URL(location, url), answer, hops + 1);
  }
  return { url, answer, document: status === 200 ? objectAt(tryParseJson(arrival.body ?? "")) : undefined };
}

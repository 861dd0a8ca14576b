import { entriesOf, listAt, textAt } from "../../../base/json/value.js";
import { advice } from "../../../base/report/advice.js";
import { isRevision } from "../../../wire/protocol/revisions.js";
import { isLoopbackName } from "../../../wire/target/remote-settings.js";
import { Breach, breach, expectAll, skip, unexpected } from "../expect.js";
import { INVENTED } from "../invented.js";
import type { Probes } from "../probe.js";
import type { ServerUnderTest } from "../server-under-test.js";
import {
  askAnonymously,
  bareTarget,
  issuerMetadata,
  type Protection,
  protection,
  wellKnownMetadata,
} from "../traffic/protection.js";

export const AUTH: Probes = {
  async "auth/unauthorized-401"(server) {
    const { refusal, usesOAuth, isBearer } = await protection(server);
    if (!usesOAuth && !isBearer) skip(OWN_SCHEME);
    const invalid = await askAnonymously(server, "A request with an invalid token", {
      Authorization: `Bearer ${INVENTED.name}`,
    });
    expectAll([refusal, invalid].map((answer) => answer.status !== 401 && unexpected(answer, "HTTP 401")));
  },

  async "auth/challenge-renamed"(server) {
    const { refusal, renamed, usesOAuth } = await protection(server);
    if (renamed === undefined) return;
    const isFound = (await wellKnownMetadata(server, refusal)).document?.resource !== undefined;
    const isLost = usesOAuth && !isFound;
    const message = `A gateway has renamed WWW-Authenticate to ${renamed.slice(0, 100)}${isLost ? ", so no client finds where to sign in" : ""}.`;
    throw new Breach([{ message, evidence: refusal.evidence, level: isLost ? "error" : "warning" }]);
  },

  async "auth/server-metadata-early"(server) {
    const { serverMetadata } = await oauth(server);
    if (serverMetadata.isOutOfReach) skip(outOfReach(serverMetadata.url));
    expectAll([!serverMetadata.document && unexpected(serverMetadata.answer, "the authorization server's metadata")]);
  },

  async "auth/resource-metadata"(server) {
    const { resourceMetadata } = await laterOAuth(server);
    const { document, answer, url, isOutOfReach } = resourceMetadata;
    if (isOutOfReach) skip(outOfReach(url));
    expectAll([!document && unexpected(answer, "the protected resource's metadata")]);
    if (typeof document?.resource !== "string") breach('The resource metadata has no "resource".', answer);
  },

  async "auth/authorization-servers"(server) {
    const { document, answer } = (await oauth(server)).resourceMetadata;
    if (!document) skip("There is no resource metadata to read.");
    if (listAt(document, "authorization_servers").some((each) => typeof each === "string" && each !== "")) return;
    breach("The resource metadata names no authorization server.", answer);
  },

  async "auth/endpoint-https"(server) {
    const { resourceMetadata, serverMetadata } = await oauth(server);
    const isLocal = isLoopbackName(new URL(bareTarget(server).url).hostname);
    const isPlain = (url: unknown): url is string =>
      typeof url === "string" &&
      /^http:/i.test(url) &&
      URL.canParse(url) &&
      !(isLocal && isLoopbackName(new URL(url).hostname));
    const issuers = listAt(resourceMetadata.document, "authorization_servers");
    const plain = issuers.find(isPlain);
    if (plain) breach(`The authorization server ${quoted(plain)} does not use HTTPS.`, resourceMetadata.answer);
    const named = textAt(issuers, 0) ?? "";
    const isUrl = /^https?:/i.test(named) && URL.canParse(named);
    const own = isUrl ? await issuerMetadata(server, new URL(named), resourceMetadata.answer) : serverMetadata;
    if (own.isOutOfReach) skip(outOfReach(own.url));
    for (const [key, url] of entriesOf(own.document ?? skip("The authorization server publishes no metadata."))) {
      if (/^\w{1,60}_endpoint$|^jwks_uri$/.test(key) && isPlain(url))
        breach(`The ${key} ${quoted(url)} does not use HTTPS.`, own.answer);
    }
  },

  async "auth/challenge-header"(server) {
    const { refusal, pointer } = await challenged(server);
    if (pointer === undefined) breach("The 401 has no resource_metadata in WWW-Authenticate.", refusal);
  },

  async "auth/metadata-discoverable"(server) {
    const { refusal, pointer, resourceMetadata } = await laterOAuth(server);
    const { document, isOutOfReach, answer } = resourceMetadata;
    if (pointer !== undefined || document) return;
    if (isOutOfReach) skip(outOfReach(resourceMetadata.url));
    breach("Neither the challenge nor a well-known address leads to resource metadata.", refusal, answer);
  },

  async "auth/challenge-scope"(server) {
    const { refusal, scope } = await challenged(server);
    if (scope === undefined) breach("The 401 has no scope in WWW-Authenticate.", refusal);
  },

  async "auth/no-offline-access"(server) {
    const { refusal, scope = "", resourceMetadata } = await oauth(server);
    if (scope.split(" ").includes("offline_access"))
      breach("The challenge asks for the scope offline_access.", refusal);
    if (listAt(resourceMetadata.document, "scopes_supported").includes("offline_access")) {
      breach("scopes_supported has offline_access.", resourceMetadata.answer);
    }
  },

  async "auth/resource-matches"(server) {
    const { document, answer } = (await oauth(server)).resourceMetadata;
    const resource = textAt(document, "resource") ?? skip("There is no resource metadata to read.");
    const { origin, pathname, href } = new URL(bareTarget(server).url);
    if ([origin, `${origin}/`, `${origin}${pathname}`, href].includes(resource)) return;
    breach(`The metadata's resource is ${quoted(resource)}, and the server's URL is "${origin}${pathname}".`, answer);
  },

  async "auth/issuer-matches"(server) {
    const { document, answer } = (await oauth(server)).resourceMetadata;
    const named = textAt(document, "authorization_servers", 0) ?? "";
    if (!/^https?:/i.test(named) || !URL.canParse(named)) skip("No authorization server is named by its URL.");
    const own = await issuerMetadata(server, new URL(named), answer);
    if (own.isOutOfReach) skip(outOfReach(own.url));
    const issuer = textAt(own.document, "issuer") ?? skip("The authorization server publishes no issuer.");
    if (issuer === named) return;
    breach(`The server names ${quoted(named)}, whose own issuer is ${quoted(issuer)}.`, answer, own.answer);
  },
};

function quoted(url: string): string {
  return JSON.stringify(url.slice(0, 300));
}

const OWN_SCHEME = "The server shows no sign of OAuth, and may have a scheme of its own.";

async function oauth(server: ServerUnderTest): Promise<Protection> {
  const found = await protection(server);
  return found.usesOAuth ? found : skip(OWN_SCHEME);
}

/** Without credentials the revision is a guess, and 2025-03-26 had no resource metadata. */
async function laterOAuth(server: ServerUnderTest): Promise<Protection> {
  const found = await oauth(server);
  const isGuess = !server.opening.result && !isRevision(server.settings.protocolVersion);
  const looksEarly = found.serverMetadata.document && !found.resourceMetadata.document && found.pointer === undefined;
  if (isGuess && looksEarly)
    skip(advice`The server may be of 2025-03-26. Give credentials or {protocolVersion} to settle it.`);
  return found;
}

async function challenged(server: ServerUnderTest): Promise<Protection> {
  const found = await laterOAuth(server);
  return found.refusal.status === 401 ? found : skip("The server sent no 401.");
}

function outOfReach({ origin }: URL): string {
  return advice`The metadata is on another origin. To have it fetched: {allowOrigin} ${origin}`;
}

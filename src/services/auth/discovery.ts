import {
  type AuthorizationServerMetadata,
  checkResourceAllowed,
  discoverAuthorizationServerMetadata,
  discoverOAuthProtectedResourceMetadata,
  type OAuthProtectedResourceMetadata,
} from "@modelcontextprotocol/client";
import { advice } from "../../base/report/advice.js";
import { isProblem } from "../../base/report/problem.js";
import { isLoopbackName } from "../../wire/target/remote-settings.js";
import { urlFault } from "../../wire/target/target.js";
import { supplierHelp } from "../../wire/transport/network-problem.js";
import type { SignInAttempt } from "./attempt.js";
import { documentFault, mismatch, refusal } from "./explain.js";

/** Who issues tokens for a server, and what to ask them for. */
export interface AuthServerInfo {
  issuer: string;
  /** Absent only for a server of 2025-03-26 that relies on the default endpoints. */
  metadata?: AuthorizationServerMetadata;
  /** The resource indicator, unless the user has left it out. */
  resource?: string;
  suggestedScope?: string;
}

/** `wanted` is the only issuer to accept, and `known` the one to prefer among several. */
export async function discover(
  server: URL,
  { pointer, wanted, known }: { pointer?: URL; wanted?: string; known?: string },
  attempt: SignInAttempt,
): Promise<AuthServerInfo> {
  attempt.step = "resource metadata";
  if (pointer) attempt.suppliers.set(pointer.href, "resource_metadata in the server's WWW-Authenticate header");
  const pointedTo = pointer && (await describe(server, pointer, attempt));
  const described = pointedTo ?? (await describe(server, undefined, attempt));
  if (pointer && !pointedTo)
    attempt.tolerate(`The server's challenge points to ${pointer.href}, which has no metadata.`);
  if (!isPrivateRoute(server))
    attempt.tolerate(`${server.origin} is not encrypted, so its token travels in the clear.`);
  const own = `${server.origin}${server.pathname}`;
  if (described && !checkResourceAllowed({ requestedResource: server, configuredResource: described.resource })) {
    const help = 'Connect with the URL that the metadata gives, or correct its "resource".';
    throw mismatch("The metadata describes a resource other than this server.", own, described.resource, help);
  }
  // In 2025-03-26 a server is its own authorization server.
  const named = described?.authorization_servers?.length ? described.authorization_servers : [`${server.origin}/`];
  const location = named.find((each) => isSameIssuer(each, wanted ?? known)) ?? named[0] ?? "";
  if (wanted !== undefined && !isSameIssuer(location, wanted)) {
    throw mismatch(
      "The server names another authorization server.",
      wanted,
      location,
      advice`If you trust it, change {oauthIssuer}.`,
    );
  }

  attempt.step = "server metadata";
  const listed = "authorization_servers in the server's resource metadata";
  requireEncrypted(location, described?.authorization_servers?.length ? listed : undefined);
  if (described?.authorization_servers?.length) attempt.suppliers.set(new URL(location).origin, listed);
  const metadata = await discoverAuthorizationServerMetadata(location, { fetchFn: attempt.fetchFn });
  if (!metadata && described?.authorization_servers?.length) {
    throw refusal(
      `${location} publishes no metadata at any well-known URL.`,
      "Check authorization_servers in the resource's metadata.",
    );
  }
  for (const field of ["authorization_endpoint", "token_endpoint", "registration_endpoint"] as const) {
    const [endpoint, supplier] = [metadata?.[field], `${field} in the metadata of ${location}`];
    if (!endpoint) continue;
    requireEncrypted(endpoint, supplier);
    attempt.suppliers.set(new URL(endpoint).href, supplier);
  }
  return {
    issuer: metadata?.issuer ?? location,
    metadata,
    resource: described?.resource ?? own,
    suggestedScope: described?.scopes_supported?.join(" "),
  };
}

export function isSameIssuer(one: string, other: string | undefined): boolean {
  return one.replace(/\/$/, "") === other?.replace(/\/$/, "");
}

async function describe(
  server: URL,
  resourceMetadataUrl: URL | undefined,
  attempt: SignInAttempt,
): Promise<OAuthProtectedResourceMetadata | undefined> {
  try {
    return await discoverOAuthProtectedResourceMetadata(server, { resourceMetadataUrl }, attempt.fetchFn);
  } catch (error) {
    // Many sites answer every path with a page, so only JSON counts as a document that is there but wrong.
    if (error instanceof SyntaxError) attempt.note("the answer is not JSON");
    else if (isProblem(error) || (resourceMetadataUrl && documentFault(error))) throw error;
    else if (documentFault(error)) attempt.note(`the answer is malformed: ${documentFault(error)}`);
    return undefined;
  }
}

function isPrivateRoute({ protocol, hostname }: URL): boolean {
  return protocol === "https:" || isLoopbackName(hostname);
}

function requireEncrypted(url: string, supplier: string | undefined): void {
  const fault = urlFault(url);
  if (fault) throw refusal(fault, supplier && supplierHelp(supplier));
  if (isPrivateRoute(new URL(url))) return;
  throw refusal(
    `${url} is not encrypted.${supplier ? ` It came from ${supplier}.` : ""}`,
    "An authorization server needs https://, except on loopback. Behind a proxy, forward the scheme.",
  );
}

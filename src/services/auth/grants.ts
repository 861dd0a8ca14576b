import { randomBytes } from "node:crypto";
import {
  ClientCredentialsProvider,
  exchangeAuthorization,
  fetchToken,
  type OAuthTokens,
  refreshAuthorization,
  startAuthorization,
  validateAuthorizationResponseIssuer,
} from "@modelcontextprotocol/client";
import { advice, raiseHint } from "../../base/report/advice.js";
import { messageOf } from "../../base/report/problem.js";
import { formatDuration } from "../../base/text/escape.js";
import type { Browser } from "../../wire/target/remote-settings.js";
import { LONGEST_TIMER_MS } from "../../wire/transport/timers.js";
import type { SignInAttempt } from "./attempt.js";
import type { AuthServerInfo } from "./discovery.js";
import { oauthError, refusal } from "./explain.js";
import { maskedFields } from "./http.js";
import type { Identity } from "./identity.js";

export interface GrantRequest {
  authority: AuthServerInfo;
  identity: Identity;
  scope?: string;
  attempt: SignInAttempt;
}

/** The page that the user is sent to, and the redirect back. */
export interface BrowserFlow {
  browser: Browser;
  redirectUri: string;
  /** The redirect, if we listen for it ourselves. */
  arrival?: Promise<URL>;
}

/** Without PKCE, anyone who sees the code can use it. Some providers support it without saying so. */
export function requirePkce({ issuer, metadata }: AuthServerInfo, isVouchedFor: boolean, attempt: SignInAttempt): void {
  const methods = metadata?.code_challenge_methods_supported;
  if (!metadata || methods?.includes("S256")) return;
  const fault = `${issuer} lists no ${methods ? "S256 in " : ""}code_challenge_methods_supported, so a client must refuse it.`;
  const fix = "Have it support PKCE, and list S256 there.";
  if (methods) throw refusal(fault, fix);
  if (!isVouchedFor)
    throw refusal(fault, advice`${fix} If you know that it checks PKCE, name it with {oauthIssuer} to go on.`);
  attempt.tolerate(`${fault} The sign-in continues because you named this issuer.`);
}

export async function byAuthorizationCode(
  { authority, identity, scope, attempt }: GrantRequest,
  visit: BrowserFlow,
): Promise<OAuthTokens> {
  const { issuer, metadata, resource } = authority;
  const { redirectUri } = visit;
  const { log } = attempt.context;
  attempt.step = "authorization";
  const state = randomBytes(24).toString("base64url");
  const common = { metadata, resource, ...identity };
  const { authorizationUrl, codeVerifier } = await startAuthorization(issuer, {
    ...common,
    redirectUrl: redirectUri,
    scope,
    state,
  });
  const page = { method: "OPEN", url: authorizationUrl.href, headers: [] };
  const { searchParams: answer } = await redirectFrom(authorizationUrl, visit, attempt).catch((error: unknown) => {
    attempt.record({ ...page, error: messageOf(error) });
    throw error;
  });
  const response = maskedFields(answer, log.redactor);
  attempt.record({ ...page, response });
  if (answer.get("state") !== state) {
    throw refusal(
      "The redirect's state is not the one that was sent.",
      "It may come from the tab of an earlier sign-in. If not, the authorization server loses the state.",
    );
  }
  // Check the issuer before trusting anything in the response, even an error.
  const iss = answer.get("iss") ?? undefined;
  const issParameterSupported = metadata?.authorization_response_iss_parameter_supported === true;
  validateAuthorizationResponseIssuer({ iss, expectedIssuer: metadata?.issuer, issParameterSupported });
  const authorizationCode = answer.get("code");
  if (!authorizationCode) throw oauthError(response, log) ?? refusal("The redirect has neither a code nor an error.");
  attempt.step = "token";
  return exchangeAuthorization(issuer, {
    ...common,
    authorizationCode,
    iss,
    codeVerifier,
    redirectUri,
    fetchFn: attempt.fetchFn,
  });
}

export function byClientCredentials({ authority, identity, scope, attempt }: GrantRequest): Promise<OAuthTokens> {
  const { issuer, metadata, resource } = authority;
  const { client_id: clientId, client_secret: clientSecret = "" } = identity.clientInformation;
  const provider = Object.assign(new ClientCredentialsProvider({ clientId, clientSecret, expectedIssuer: issuer }), {
    addClientAuthentication: identity.addClientAuthentication,
  });
  attempt.step = "token";
  return fetchToken(provider, issuer, { metadata, resource, scope, fetchFn: attempt.fetchFn });
}

export function byRefreshToken(
  { authority, identity, attempt }: GrantRequest,
  refreshToken: string,
): Promise<OAuthTokens> {
  const { issuer, metadata, resource } = authority;
  attempt.step = "refresh";
  return refreshAuthorization(issuer, { metadata, resource, ...identity, refreshToken, fetchFn: attempt.fetchFn });
}

async function redirectFrom(
  page: URL,
  { browser, redirectUri, arrival }: BrowserFlow,
  { context }: SignInAttempt,
): Promise<URL> {
  const { signal, log } = context;
  signal?.throwIfAborted();
  const over = new AbortController();
  let timer: NodeJS.Timeout | undefined;
  try {
    return await new Promise<URL>((resolve, reject) => {
      const late = refusal(
        `The sign-in was not completed within ${formatDuration(log.limits.signInMs)}.`,
        `If the page showed an error, check that the client may redirect to ${redirectUri}. ${raiseHint("signInMs")}`,
      );
      timer = setTimeout(reject, Math.min(log.limits.signInMs, LONGEST_TIMER_MS), late);
      signal?.addEventListener("abort", () => reject(signal.reason), { signal: over.signal });
      arrival?.then(resolve, reject);
      browser.open(page, over.signal).then((redirect) => redirect && resolve(redirect), reject);
    });
  } finally {
    clearTimeout(timer);
    over.abort();
  }
}

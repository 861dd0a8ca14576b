import { computeScopeUnion, isStrictScopeSuperset, OAuthError, type OAuthTokens } from "@modelcontextprotocol/client";
import { advice } from "../../base/report/advice.js";
import type { Redactor } from "../../base/secrets/redact.js";
import type { Browser, OAuthSettings } from "../../wire/target/remote-settings.js";
import { headerFault } from "../../wire/target/target.js";
import type { SignInAttempt } from "./attempt.js";
import { nobodyThere } from "./browser.js";
import { type StoredCredentials, TokenCache } from "./cache.js";
import { listenForRedirect } from "./callback.js";
import { type AuthServerInfo, discover, isSameIssuer } from "./discovery.js";
import { mismatch, refusal } from "./explain.js";
import { byAuthorizationCode, byClientCredentials, byRefreshToken, requirePkce } from "./grants.js";
import { documentIdentity, type Identity, register, registeredIdentity, suppliedIdentity } from "./identity.js";

const RENEW_EARLY_MS = 30_000;

/** Holds one server's tokens and knows how to get new ones. SignIn decides when. */
export class TokenManager {
  held: StoredCredentials | undefined;
  /** Absent until a challenge has led to discovery. */
  authority: AuthServerInfo | undefined;
  readonly #supplied: Identity | undefined;
  readonly #cache: TokenCache | undefined;

  constructor(
    private readonly url: string,
    private readonly settings: OAuthSettings,
    private readonly browser: Browser,
  ) {
    this.#supplied = suppliedIdentity(settings);
    this.#cache = settings.cacheFile === undefined ? undefined : new TokenCache(settings.cacheFile, url, settings);
    const cached = this.#cache?.read();
    const isTooNarrow = cached && isStrictScopeSuperset(settings.scope, cached.scope);
    this.held = isTooNarrow ? { issuer: cached.issuer } : cached;
  }

  get needsPerson(): boolean {
    return this.settings.grant !== "client_credentials";
  }

  teach(redactor: Redactor): void {
    const { accessToken, refreshToken, registration } = this.held ?? {};
    for (const secret of [accessToken, refreshToken, registration?.clientSecret])
      if (secret) redactor.addSecret(secret);
  }

  /** Discovers the authorization server again, and drops credentials that came from another. */
  async discover(pointer: URL | undefined, attempt: SignInAttempt): Promise<AuthServerInfo> {
    const known = this.held?.issuer;
    const { issuer: wanted, resource } = this.settings;
    const authority = await discover(new URL(this.url), { pointer, wanted, known }, attempt);
    if (resource !== undefined) authority.resource = resource === "none" ? undefined : resource;
    if (known !== undefined && !isSameIssuer(authority.issuer, known)) {
      if (this.#supplied) {
        const help = advice`Your client's credentials were not sent to it. If you trust it, name it with {oauthIssuer}.`;
        throw mismatch("The server has moved to another authorization server.", known, authority.issuer, help);
      }
      this.held = undefined;
    }
    this.authority = authority;
    return authority;
  }

  /** Returns false if there is no refresh token, or it is no longer good. */
  async refresh(authority: AuthServerInfo, attempt: SignInAttempt): Promise<boolean> {
    const { held } = this;
    const registered = held?.registration && registeredIdentity(held.registration);
    const identity = this.#supplied ?? registered ?? documentIdentity(this.settings, authority);
    if (!held?.refreshToken || !identity) return false;
    try {
      this.#keep(held, await byRefreshToken({ authority, identity, attempt }, held.refreshToken));
      return true;
    } catch (error) {
      // An outage says nothing about the token, and is no reason to prompt the user.
      if (!(error instanceof OAuthError) || ["server_error", "temporarily_unavailable"].includes(error.code))
        throw error;
      this.#store({ ...held, refreshToken: undefined, registration: undefined });
      return false;
    }
  }

  async grant(authority: AuthServerInfo, scope: string | undefined, attempt: SignInAttempt): Promise<void> {
    if (!this.needsPerson && this.#supplied) {
      const tokens = await byClientCredentials({ authority, identity: this.#supplied, scope, attempt });
      return this.#keep({ issuer: authority.issuer, scope }, tokens);
    }
    const offersRefresh = scope && authority.metadata?.scopes_supported?.includes("offline_access");
    return this.#askPerson(authority, offersRefresh ? computeScopeUnion(scope, "offline_access") : scope, attempt);
  }

  forget(): void {
    this.#store(undefined);
  }

  async #askPerson(authority: AuthServerInfo, scope: string | undefined, attempt: SignInAttempt): Promise<void> {
    const { browser } = this;
    attempt.step = "authorization";
    requirePkce(authority, this.settings.issuer !== undefined, attempt);
    if (browser.isAvailable === false) throw nobodyThere();
    // If the cache cannot be written, fail before asking the user to sign in.
    this.#store(this.held);
    const earlier = this.held?.registration;
    const callback = browser.redirectUri
      ? undefined
      : await listenForRedirect(this.settings.redirectUri, earlier?.redirectUri);
    const redirectUri = browser.redirectUri ?? callback?.redirectUri ?? "";
    try {
      let identity = this.#supplied ?? documentIdentity(this.settings, authority);
      let registration: StoredCredentials["registration"];
      if (!identity) {
        // A registration is valid only for the scopes that it named. Only one that has just worked is reused, since an
        // authorization server that has forgotten it shows an error page and never redirects.
        const isReusable =
          earlier?.redirectUri === redirectUri &&
          !isStrictScopeSuperset(scope, earlier.scope) &&
          this.held?.refreshToken;
        registration = isReusable ? earlier : await register(authority, redirectUri, scope, attempt);
        identity = registeredIdentity(registration);
      }
      const visit = { browser, redirectUri, arrival: callback?.arrival };
      this.#keep(
        { issuer: authority.issuer, registration, scope },
        await byAuthorizationCode({ authority, identity, scope, attempt }, visit),
      );
    } finally {
      callback?.close();
    }
  }

  #keep(
    holdings: StoredCredentials,
    { access_token: accessToken, refresh_token: refreshToken, expires_in: seconds }: OAuthTokens,
  ): void {
    if (accessToken === "" || headerFault(["Authorization", accessToken]))
      throw refusal("The access token cannot be sent in a header.");
    const renewAt = seconds ? Date.now() + Math.max(seconds * 900, seconds * 1000 - RENEW_EARLY_MS) : undefined;
    this.#store({ ...holdings, accessToken, refreshToken, renewAt });
  }

  #store(holdings: StoredCredentials | undefined): void {
    this.held = holdings;
    this.#cache?.write(holdings);
  }
}

export const GRANTS = ["authorization_code", "client_credentials"] as const;

/** Network settings. They apply to the server, to each redirect and to every OAuth request. */
export interface NetworkSettings {
  /** A proxy's URL for every request, or `none`. By default HTTPS_PROXY, HTTP_PROXY and NO_PROXY decide. */
  proxy?: string;
  /** PEM certificates to trust besides the usual ones. */
  caFile?: string;
  /** A PEM certificate to present to a server that asks for one. */
  clientCertFile?: string;
  /** Its private key, if that is not in the same file. */
  clientKeyFile?: string;
  /** Refuse loopback and private addresses too. */
  blockPrivate?: boolean;
}

/** How to get a token when the server asks for one. Every field is optional. */
export interface OAuthSettings {
  /** `authorization_code` by default. `client_credentials` needs no person. */
  grant?: (typeof GRANTS)[number];
  /** Requested instead of the scopes that the server suggests. Scopes that it demands later are added. */
  scope?: string;
  /** A client that is already registered. */
  clientId?: string;
  clientSecret?: string;
  /** The variable that holds the client's secret. */
  clientSecretFromEnv?: string;
  /** A PEM key that signs the client's JWT, in place of a secret. */
  privateKeyFile?: string;
  /** A Client ID Metadata Document, used if the authorization server supports those. */
  clientMetadataUrl?: string;
  /** The only authorization server to trust. */
  issuer?: string;
  /** The `resource` parameter, in place of the server's own URL. `none` leaves it out. */
  resource?: string;
  /** The loopback URL to listen on for the redirect. By default a free port is taken. */
  redirectUri?: string;
  /** Keeps tokens between runs. Without it they stay in memory. */
  cacheFile?: string;
  /** By default the program in BROWSER. Connections with the same object and settings share one sign-in. */
  browser?: Browser;
}

/** Shows the authorization server's page to a person. */
export interface Browser {
  /** A callback route of your own. With it nothing listens on loopback, and `open` must give the redirect. */
  redirectUri?: string;
  /** If this is false, a sign-in that needs a person fails at once. */
  isAvailable?: boolean;
  /** The user can try again, so a failed sign-in fails only the requests that were waiting for it. */
  asksAgain?: boolean;
  /** May resolve with the URL that the page redirected to. `signal` fires when the wait is over. */
  open(page: URL, signal: AbortSignal): Promise<URL | undefined>;
  /** Warns the user of a fault that the sign-in tolerated, and that another client may not. */
  warn?(message: string): void;
}

/** The settings that have a value, so that they can override others without erasing any. */
export function given<Settings extends object>(settings: Settings): Settings {
  return Object.fromEntries(Object.entries(settings).filter(([, value]) => value !== undefined)) as Settings;
}

export function isLoopbackName(hostname: string): boolean {
  return /^(?:(?:.+\.)?localhost\.?|127(?:\.\d+){3}|0\.0\.0\.0|\[::1?\]|\[::ffff:7f[\da-f]{2}:[\da-f]+\])$/.test(
    hostname,
  );
}

/** A proxy is often written without its scheme. */
export function proxyUrl(text: string): URL | undefined {
  const whole = text.includes("://") ? text : `http://${text}`;
  return /^https?:/i.test(whole) && URL.canParse(whole) ? new URL(whole) : undefined;
}

/** Why these settings cannot work together, if they cannot. */
export function oauthFault(oauth: OAuthSettings): string | undefined {
  const { clientMetadataUrl, redirectUri, issuer } = oauth;
  const hasSecret = oauth.clientSecret !== undefined || oauth.clientSecretFromEnv !== undefined;
  const hasProof = hasSecret || oauth.privateKeyFile !== undefined;
  if (hasSecret && oauth.privateKeyFile) return "An OAuth client has a secret or a private key, not both.";
  if (hasProof && !oauth.clientId) return "An OAuth client's secret or private key needs its client id.";
  if (oauth.grant === "client_credentials" && !hasProof) {
    return "The client_credentials grant needs a client id, and a secret or a private key.";
  }
  if (issuer !== undefined && !URL.canParse(issuer)) return `The issuer "${issuer}" is not a URL.`;
  if (
    clientMetadataUrl !== undefined &&
    !(/^https:\/\/[^/]+\/./.test(clientMetadataUrl) && URL.canParse(clientMetadataUrl))
  ) {
    return `The client metadata URL "${clientMetadataUrl}" must start with https:// and have a path.`;
  }
  if (
    redirectUri !== undefined &&
    !(/^http:\/\/(?:localhost|127\.0\.0\.1|\[::1\]):\d+(?:\/|$)/.test(redirectUri) && URL.canParse(redirectUri))
  ) {
    return `The redirect URI "${redirectUri}" must be on loopback and name a port, as http://127.0.0.1:8976/callback does.`;
  }
  return undefined;
}

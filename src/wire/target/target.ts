import { mergeEnvironment } from "../../base/files/shape/environment.js";
import type { Redactor } from "../../base/secrets/redact.js";
import { isSecretSetting, type Setting, settingsOfArguments } from "../../base/secrets/settings.js";
import { shellLine } from "../../base/text/shell.js";
import { type NetworkSettings, type OAuthSettings, proxyUrl } from "./remote-settings.js";

export const TRANSPORTS = ["stdio", "streamable-http", "sse"] as const;
export type TransportName = (typeof TRANSPORTS)[number];

/** A server that we start. */
export interface StdioTarget {
  transport?: "stdio";
  command: string;
  args?: string[];
  cwd?: string;
  /** Overrides the environment that the server inherits. */
  env?: Record<string, string>;
  /** Inherit only the few variables that hosts pass on, in place of all of ours. */
  minimalEnv?: boolean;
}

/** A server at a URL. With a `command` too, we start it, wait until it listens there, and stop it. */
export interface HttpTarget extends NetworkSettings, Partial<Omit<StdioTarget, "transport">> {
  /** Detected if absent. */
  transport?: "streamable-http" | "sse";
  url: string;
  headers?: Record<string, string>;
  /** Sign in when the server asks for it. `{}` is enough. */
  oauth?: OAuthSettings;
}

export type Target = StdioTarget | HttpTarget;

// What hosts built on the official SDKs pass on to a server.
const MINIMAL_VARIABLES =
  /^(?:HOME|LOGNAME|PATH|SHELL|TERM|USER|APPDATA|HOMEDRIVE|HOMEPATH|LOCALAPPDATA|PATHEXT|PROCESSOR_ARCHITECTURE|PROGRAMFILES|SYSTEMDRIVE|SYSTEMROOT|TEMP|USERNAME|USERPROFILE)$/i;

export function isHttpTarget(target: Target): target is HttpTarget {
  return "url" in target;
}

export function describeTarget(target: Target): string {
  return isHttpTarget(target) ? target.url : shellLine([target.command, ...(target.args ?? [])]);
}

/** The target as plain data for the traffic log, without its sign-in. */
export function loggedTarget(
  { credentials: _, ...target }: HttpTarget & { credentials?: unknown },
  transport: HttpTarget["transport"],
): HttpTarget {
  const oauth = target.oauth && { ...target.oauth, browser: undefined, clientSecret: undefined };
  return { ...target, transport, ...(oauth && { oauth }) };
}

/** The header value for a URL's `user:password@`, if it has that. */
export function basicAuthorization({ username, password }: URL): string | undefined {
  if (!username && !password) return undefined;
  return `Basic ${Buffer.from(unescape(`${username}:${password}`), "latin1").toString("base64")}`;
}

/** The variables that the server starts with. */
export function environmentOf({ env, minimalEnv }: Target): NodeJS.ProcessEnv {
  if (!minimalEnv) return mergeEnvironment(process.env, env);
  const inherited = Object.entries(process.env).filter(([name]) => MINIMAL_VARIABLES.test(name));
  return mergeEnvironment(Object.fromEntries(inherited), env);
}

/** The settings that the target gives its server, by destination. A server that we start also inherits variables. */
export function settingsOf(target: Target): Record<"variable" | "argument" | "header", Setting[]> {
  const [variable, argument] = [Object.entries(target.env ?? {}), settingsOfArguments(target.args ?? [])];
  if (!isHttpTarget(target)) return { variable, argument, header: [] };
  return { variable, argument: [...argument, ["", target.url]], header: Object.entries(target.headers ?? {}) };
}

/** Teaches the redactor the secrets that this server is given, and so may repeat. */
export function learnSecrets(redactor: Redactor, target: Target): void {
  redactor.addEnvironment(process.env);
  for (const [name, value] of Object.values(settingsOf(target)).flat()) {
    redactor.addEnvironment({ [name]: value });
    if (isSecretSetting(name, value)) redactor.mark(name, value);
    // A header's name is also logged in lower case.
    if (isSecretSetting(name, value) && isHttpTarget(target)) redactor.mark(name.toLowerCase(), value);
    for (const [, key = "", given = ""] of value.includes("://") ? value.matchAll(/[?&]([\w-]+)=([^&#]+)/g) : [])
      if (isSecretSetting(key, given)) redactor.mark(`?${key}`, given);
  }
  if (!isHttpTarget(target)) return;
  const { clientSecret, clientSecretFromEnv = "" } = target.oauth ?? {};
  const { username = "", password = "", searchParams } = URL.canParse(target.url) ? new URL(target.url) : {};
  // A name with no password is a token.
  const login = password || username;
  if (!password) redactor.mark("@", username);
  const proxyPassword = proxyUrl(target.proxy ?? "")?.password;
  // In a server's URL, a `key` parameter is a credential.
  const key = searchParams?.get("key");
  for (const secret of [clientSecret, process.env[clientSecretFromEnv], proxyPassword, login, unescape(login), key])
    redactor.addSecret(secret ?? "");
}

/** Why this cannot be a server's URL, if it cannot. */
export function urlFault(url: string): string | undefined {
  if (/^https?:\/\//i.test(url) && URL.canParse(url)) return undefined;
  return `"${url}" is not a URL that starts with http:// or https://.`;
}

/** Why this header cannot be sent, if it cannot. The value may be a secret, so it is not quoted. */
export function headerFault([name, value]: [string, string]): string | undefined {
  if (!isHeaderName(name)) return `"${name}" is not a valid header name.`;
  if (/^[\t\x20-\x7e\x80-\xff]*$/.test(value)) return undefined;
  return `The value of the header ${name} holds a line break or another character that HTTP does not allow.`;
}

/** The variable that holds a header's value by default. */
export function headerVariable(name: string): string {
  return `MCP_${name.toUpperCase().replace(/\W+/g, "_")}`;
}

export function isHeaderName(name: string): boolean {
  return /^[\w!#$%&'*+.^`|~-]+$/.test(name);
}

import { usageProblem } from "../../base/report/problem.js";
import { isHttpTarget, type Target } from "../../wire/target/target.js";

/** Users have registered the OAuth redirect on this port. */
export const DEFAULT_PORT = 8000;

const LOOPBACK_NAMES = ["localhost", "127.0.0.1", "[::1]"];

/** How the UI is reached, and what it may reach. */
export interface WebSettings {
  /** The address to bind. */
  host: string;
  /** The `Host` values that are served: a name on any port, or a name with its port. */
  allowedHosts: string[];
  /** Refuse servers on loopback and private addresses too. */
  blockPrivate: boolean;
  /** The OAuth callback as a browser reaches it, when a proxy sits in front. */
  redirectUri?: string;
  /** For each server that has none of its own, as is `caFile`. */
  proxy?: string;
  caFile?: string;
  /** The one host config file whose servers are offered. */
  hostFile?: string;
}

/** The target with the network settings that apply to every request of this launch. */
export function guarded(target: Target, { blockPrivate, proxy, caFile }: WebSettings): Target {
  if (!isHttpTarget(target)) return target;
  const network = { proxy: target.proxy ?? proxy, caFile: target.caFile ?? caFile };
  return { ...target, ...network, ...(blockPrivate && { blockPrivate }) };
}

/** Reads MCP Explorer's variables. */
export function settingsFrom(env: NodeJS.ProcessEnv): WebSettings {
  const listed = (env.MCP_EXPLORER_ALLOWED_HOSTS ?? "").split(",").map((name) => name.trim().toLowerCase());
  const host = env.MCP_EXPLORER_HOST?.trim().replace(/^\[(.*)\]$/, "$1") || "127.0.0.1";
  return {
    host,
    allowedHosts: [...LOOPBACK_NAMES, nameInLink(host).toLowerCase(), ...listed.filter(Boolean)],
    blockPrivate: isOn("MCP_EXPLORER_BLOCK_PRIVATE", env),
    redirectUri: redirectUriIn(env),
  };
}

export function isOnLoopback({ host }: Pick<WebSettings, "host">): boolean {
  return host === "localhost" || host === "::1" || /^127(?:\.\d+){3}$/.test(host);
}

/** How a browser on this machine names the address that is bound. */
export function nameInLink(host: string): string {
  if (["127.0.0.1", "0.0.0.0", "::"].includes(host)) return "localhost";
  return host.includes(":") ? `[${host}]` : host;
}

/** A guard must not stay off just because we do not recognise the value's spelling. */
function isOn(name: string, env: NodeJS.ProcessEnv): boolean {
  const value = env[name]?.trim().toLowerCase() ?? "";
  if (["1", "true", "yes", "on"].includes(value)) return true;
  if (["", "0", "false", "no", "off"].includes(value)) return false;
  throw usageProblem(`${name} is "${env[name]}".`, "Set it to 1 or 0.");
}

function redirectUriIn({ MCP_EXPLORER_REDIRECT_URI: uri }: NodeJS.ProcessEnv): string | undefined {
  if (!uri || (/^https?:\/\//i.test(uri) && URL.canParse(uri))) return uri || undefined;
  throw usageProblem(`MCP_EXPLORER_REDIRECT_URI is "${uri}", which is not an http or https URL.`);
}

import { createHash, randomBytes, timingSafeEqual } from "node:crypto";
import type { IncomingMessage } from "node:http";
import { isOnLoopback, type WebSettings } from "./settings.js";

const PROXY_HEADER = /^(?:via|forwarded|x-(?:forwarded|original|envoy)-.*|.*-(?:real|client|connecting)-ip)$/;

/** Checks each request's Host, its Origin, and this launch's token. */
export class Gate {
  readonly token = randomBytes(24).toString("base64url");
  /** Cookies go to every port of a host, so the cookie holds this, not the token. It allows only the app's files. */
  readonly pagePass = randomBytes(24).toString("base64url");

  constructor(private readonly settings: WebSettings) {}

  /** Guards against DNS rebinding: an attacker's host name is not on the list. */
  knowsHost(host: string | undefined): boolean {
    const whole = host?.toLowerCase() ?? "";
    const { allowedHosts } = this.settings;
    return allowedHosts.includes(whole) || allowedHosts.includes(whole.replace(/:\d+$/, ""));
  }

  isToken(given: string | undefined): boolean {
    return isSame(given, this.token);
  }

  isPagePass(given: string | undefined): boolean {
    return isSame(given, this.pagePass);
  }
}

/** A proxy on this machine connects from loopback too. It shows in the headers that it adds, or in `Host`. */
export function isDirect({ headers, httpVersion, socket }: IncomingMessage): boolean {
  const [, host = "", port = "80"] = /^\[?(.*?)\]?(?::(\d+))?$/.exec(headers.host?.toLowerCase() ?? "") ?? [];
  // Unless told otherwise, nginx adds no header and names us in Host, but speaks HTTP/1.0.
  const isProxied = httpVersion === "1.0" || Object.keys(headers).some((name) => PROXY_HEADER.test(name));
  return !isProxied && isOnLoopback({ host }) && Number(port) === socket.localPort;
}

/** Whether a request comes from our own page or from no page at all. Another port is another origin. */
export function isSameOrigin(header: (name: string) => string | undefined): boolean {
  const [origin, site] = [header("origin"), header("sec-fetch-site")];
  if (site !== undefined && site !== "same-origin" && site !== "none") return false;
  return origin === undefined || (URL.canParse(origin) && new URL(origin).host === header("host")?.toLowerCase());
}

function isSame(given: string | undefined, secret: string): boolean {
  const digest = (text: string): Buffer => createHash("sha256").update(text).digest();
  return given !== undefined && timingSafeEqual(digest(given), digest(secret));
}

import { readFileSync } from "node:fs";
import { bundledFile } from "../../base/files/bundled.js";
import type { ViewCsp } from "../../wire/protocol/apps.js";
import { listenOnLoopback } from "../../wire/transport/listen.js";

/** An origin for one view. It serves the proxy page and nothing else. */
export interface Sandbox {
  url: string;
  policy: string;
  close(): Promise<void>;
}

/** The specification's default policy, widened only by what the view declares. */
function policyOf(csp: ViewCsp): string {
  const { connectDomains = [], resourceDomains = [], frameDomains = [], baseUriDomains = [] } = csp;
  const directives = {
    "default-src": [],
    "script-src": ["'self'", "'unsafe-inline'", ...resourceDomains],
    "style-src": ["'self'", "'unsafe-inline'", ...resourceDomains],
    "img-src": ["'self'", "data:", ...resourceDomains],
    "media-src": ["'self'", "data:", ...resourceDomains],
    "font-src": resourceDomains,
    "connect-src": connectDomains,
    "frame-src": frameDomains,
    "base-uri": baseUriDomains.length > 0 ? baseUriDomains : ["'self'"],
    "object-src": [],
    "form-action": [],
  };
  return Object.entries(directives)
    .map(([name, sources]) => `${name} ${sources.join(" ") || "'none'"}`)
    .join("; ");
}

/** Only a page of `hostOrigin` can frame it. The view inherits the policy from the proxy page's header. */
export async function openSandbox(csp: ViewCsp, hostOrigin: string): Promise<Sandbox> {
  const host = new URL(hostOrigin);
  const policy = policyOf(csp);
  const script = readFileSync(bundledFile("view/proxy.js"), "utf8");
  const page = `<!doctype html><meta charset="utf-8"><title>Sandbox</title><body data-host="${host.origin}"><script>${script}</script>`;
  // A policy cannot name an IPv6 address. The proxy talks to no other origin in any case.
  const ancestors = host.hostname.startsWith("[") ? "" : `; frame-ancestors ${host.origin}`;
  const headers = {
    "Cache-Control": "no-store",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    // On every answer, since the view could script any page of this origin.
    "Content-Security-Policy": policy + ancestors,
  };
  const { origin, close } = await listenOnLoopback(0, (request, response) => {
    if (request.url !== "/") return void response.writeHead(404, headers).end();
    response.writeHead(200, { ...headers, "Content-Type": "text/html; charset=utf-8" }).end(page);
  });
  // Cookies ignore the port, so the sandbox takes the name for loopback that the host does not have.
  const url = `${host.hostname === "localhost" ? origin : origin.replace("127.0.0.1", "localhost")}/`;
  return { url, policy, close };
}

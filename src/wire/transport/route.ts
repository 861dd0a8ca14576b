import { Agent, type RequestOptions } from "node:http";
import type { Socket } from "node:net";
import { isLoopbackName, type NetworkSettings } from "../target/remote-settings.js";
import { type Dialer, portOf } from "./dialer.js";
import type { NamedProxy, ProxyServer } from "./proxy.js";

// Shorter than any common server's keep-alive time, so that we seldom write to a socket that is being closed.
const IDLE_SOCKET_MS = 2000;

/** The way to one origin: straight or through a proxy, plain or under TLS. It keeps its sockets for reuse. */
export interface Route {
  agent: Agent;
  /** A proxy that is handed whole requests, as it is for http:// URLs. */
  forwarder?: ProxyServer;
  options: RequestOptions;
}

export async function routeTo(url: URL, dialer: Dialer, showsCertificate: boolean): Promise<Route> {
  const { settings } = dialer;
  const proxy = await proxyTo(url, dialer);
  const secure = url.protocol === "https:" && (await import("./tls.js")).tlsWrapper(settings, showsCertificate);
  const open = async (): Promise<Socket> => {
    if (!secure) return proxy ? proxy.open() : dialer.open(url);
    return secure(await (proxy ? proxy.tunnel() : dialer.open(url)), url);
  };
  const agent = Object.assign(new Agent({ keepAlive: true, timeout: IDLE_SOCKET_MS }), {
    protocol: url.protocol,
    createConnection(_options: unknown, done: (error: unknown, socket?: Socket) => void): void {
      open().then((socket) => done(null, socket), done);
    },
  });
  const defaultPort = secure ? 443 : 80;
  return { agent, forwarder: secure || !proxy ? undefined : proxy, options: { agent, defaultPort, port: portOf(url) } };
}

/** A socket to the origin of a URL, for a client that speaks TLS itself. */
export async function tunnelTo(url: URL, dialer: Dialer): Promise<Socket> {
  const proxy = await proxyTo(url, dialer);
  return proxy ? proxy.tunnel() : dialer.open(url);
}

async function proxyTo(url: URL, dialer: Dialer): Promise<ProxyServer | undefined> {
  const named = namedProxy(url, dialer.settings);
  return named && (await import("./proxy.js")).proxyFor(url, named, dialer);
}

function namedProxy({ protocol, hostname }: URL, { proxy }: NetworkSettings): NamedProxy | undefined {
  if (proxy !== undefined) return proxy === "none" ? undefined : { text: proxy };
  // A proxy's loopback is not the user's, so loopback addresses bypass it.
  if (isLoopbackName(hostname)) return undefined;
  const name = `${protocol.slice(0, -1)}_proxy`;
  const variable = [name, name.toUpperCase()].find((spelling) => process.env[spelling]);
  return variable === undefined ? undefined : { text: process.env[variable] ?? "", variable };
}

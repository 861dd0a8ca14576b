import { once } from "node:events";
import { type IncomingMessage, request } from "node:http";
import { isIP, type Socket } from "node:net";
import { advice } from "../../base/report/advice.js";
import { usageProblem } from "../../base/report/problem.js";
import { proxyUrl } from "../target/remote-settings.js";
import { basicAuthorization } from "../target/target.js";
import { type Dialer, hostOf, portOf } from "./dialer.js";
import { AddressRefused } from "./guard.js";
import { ProxyFailure } from "./network-problem.js";
import { isExempt } from "./no-proxy.js";

export interface NamedProxy {
  text: string;
  /** The variable that names it, unless the settings do. */
  variable?: string;
}

export function proxyFor(destination: URL, { text, variable }: NamedProxy, dialer: Dialer): ProxyServer | undefined {
  if (variable && isExempt(destination, process.env.no_proxy || process.env.NO_PROXY || "")) return undefined;
  const url = proxyUrl(text);
  if (url) return new ProxyServer(url, destination, dialer, variable);
  // The text may hold a password, so it is not quoted.
  throw usageProblem(
    `The proxy${variable ? ` in ${variable}` : ""} is not an http:// or https:// URL.`,
    advice`SOCKS is not supported. To use no proxy, pass {proxy none}.`,
  );
}

/** An HTTP proxy, on the way to one origin. */
export class ProxyServer {
  readonly headers: Record<string, string>;

  constructor(
    private readonly url: URL,
    private readonly destination: URL,
    private readonly dialer: Dialer,
    private readonly variable?: string,
  ) {
    const authorization = basicAuthorization(url);
    this.headers = authorization ? { "Proxy-Authorization": authorization } : {};
  }

  /** A socket to the proxy itself. */
  async open(): Promise<Socket> {
    await this.#guardDestination();
    try {
      // The user chose the proxy, so it may be private even when nothing else may.
      const socket = await this.dialer.open(this.url, false);
      if (this.url.protocol === "http:") return socket;
      return await (await import("./tls.js")).tlsWrapper(this.dialer.settings, false)(socket, this.url);
    } catch (error) {
      throw this.#failure("cannot be reached", "Check the proxy's address.", error);
    }
  }

  /** A socket that leads to the destination. */
  async tunnel(): Promise<Socket> {
    const socket = await this.open();
    const path = `${this.destination.hostname}:${portOf(this.destination)}`;
    const headers = { Host: path, ...this.headers };
    const asking = request({ method: "CONNECT", path, headers, createConnection: () => socket }).end();
    const [answer] = (await once(asking, "connect").catch((error: unknown) => {
      throw this.#failure("did not answer CONNECT", "Check that it is an HTTP proxy.", error);
    })) as [IncomingMessage];
    if (answer.statusCode === 200) return socket;
    socket.destroy();
    throw this.refusal(answer);
  }

  refusal({ statusCode, statusMessage }: IncomingMessage): ProxyFailure {
    // A whole URL as the example would be masked like a real one.
    const aboutCredentials = basicAuthorization(this.url)
      ? "It refuses the credentials in its URL. Check them, and that it takes Basic authentication."
      : "Give its credentials in its URL, as user:password@ before the host.";
    const help = statusCode === 407 ? aboutCredentials : "It does not allow this host, or cannot reach it.";
    return this.#failure(`answered with HTTP ${`${statusCode} ${statusMessage}`.trim()}`, help);
  }

  /** The proxy resolves names, and may know some that we do not. So they are looked up only on request. */
  async #guardDestination(): Promise<void> {
    if (!isIP(hostOf(this.destination)) && !this.dialer.settings.blockPrivate) return;
    await this.dialer.allowed(this.destination).catch((error: unknown) => {
      if (error instanceof AddressRefused) throw error;
    });
  }

  #failure(what: string, help: string, cause?: unknown): ProxyFailure {
    const source = this.variable ? ` (from ${this.variable})` : "";
    const around = this.variable ? advice` To go around it, add the host to NO_PROXY or pass {proxy none}.` : "";
    return new ProxyFailure(`the proxy ${this.url.origin}${source} ${what}`, help + around, cause);
  }
}

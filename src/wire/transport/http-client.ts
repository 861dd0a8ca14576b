import { type IncomingMessage, request as start } from "node:http";
import { raiseHint } from "../../base/report/advice.js";
import { isProblem, Problem } from "../../base/report/problem.js";
import { distinctBy } from "../../base/util/distinct.js";
import { VERSION } from "../../base/util/version.js";
import type { HttpTarget } from "../target/target.js";
import type { HeaderList } from "../trace/events.js";
import type { TrafficLog } from "../trace/traffic-log.js";
import { ACCEPTED_CODINGS } from "./content-coding.js";
import { Cookies } from "./cookies.js";
import { Dialer, type Network } from "./dialer.js";
import { NetworkProblem, withSupplier } from "./network-problem.js";
import { type Route, routeTo } from "./route.js";
import { toFrame } from "./transport.js";

/** A sign-in, as a transport sees it. */
export interface Credentials {
  /** The Authorization header to send now. A refresh that this takes is written to `log`. */
  authorization(log: TrafficLog): Promise<string | undefined>;
}

/** A target with the sign-in that the client has made of its `oauth`. */
export type SignedInTarget = HttpTarget & { credentials?: Credentials };

export interface HttpRequest {
  method: "GET" | "POST" | "DELETE" | "OPTIONS";
  url: URL;
  /** With an empty Cookie, the request is that of a client which keeps none. */
  headers?: Record<string, string>;
  /** Headers that go to one origin only, such as the session id that it issued. */
  bound?: { origin: string; headers: Record<string, string> };
  body?: string | Uint8Array;
  signal?: AbortSignal;
  repeatable?: boolean;
  /** Return a redirect instead of following it, since the body holds credentials. */
  noRedirects?: boolean;
}

export interface HttpResponse {
  exchange: number;
  method: string;
  /** After redirects. */
  url: URL;
  redirectedFrom?: URL;
  message: IncomingMessage;
}

/** HTTP on `node:http`, which shows raw headers and has no timeout of its own. Every hop reaches the log. */
export class HttpClient {
  readonly #origin: string;
  readonly #dialer: Dialer;
  readonly #routes = new Map<string, Promise<Route>>();
  readonly #cookies = new Cookies();
  #exchanges = 0;
  #isClosed = false;

  constructor(
    private readonly target: SignedInTarget,
    private readonly log: TrafficLog,
    network?: Network,
  ) {
    this.#dialer = new Dialer(target, network);
    this.#origin = new URL(target.url).origin;
  }

  async send(request: HttpRequest): Promise<HttpResponse> {
    let { url } = request;
    let previous: URL | undefined;
    for (let hops = 0; ; hops++) {
      const response = await this.#exchange({ ...request, url }, url.origin === request.url.origin).catch(
        (error: unknown) => Promise.reject(previous ? withSupplier(error, `a redirect by ${previous.href}`) : error),
      );
      const { statusCode = 0, headers } = response.message;
      if (request.noRedirects || ![301, 302, 303, 307, 308].includes(statusCode) || headers.location === undefined) {
        return hops === 0 ? response : { ...response, redirectedFrom: request.url };
      }
      response.message.destroy();
      this.log.add({ kind: "http-end", exchange: response.exchange });
      previous = url;
      url = this.#redirected(response, headers.location, hops);
    }
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    for (const route of this.#routes.values()) (await route.catch(() => undefined))?.agent.destroy();
    this.#dialer.close();
  }

  async #exchange(request: HttpRequest, isFirstOrigin: boolean): Promise<HttpResponse> {
    const { method, url, body } = request;
    const route = await this.#route(url, isFirstOrigin || url.origin === this.#origin);
    const token = url.origin === this.#origin ? await this.target.credentials?.authorization(this.log) : undefined;
    const keepsCookies = request.headers?.Cookie !== "";
    const given = this.#headersFor(request, token);
    const headers = keepsCookies
      ? await this.#withCookies(given, url)
      : given.filter(([name, value]) => name !== "Cookie" || value);
    if (this.#isClosed) throw new Problem({ code: "closed", message: "The connection was closed." });
    const exchange = ++this.#exchanges;
    this.log.add({ kind: "http-request", exchange, method, url: url.href, headers });
    if (body !== undefined) this.log.add(toFrame("client", body, exchange));
    const attempt = { isReused: false };
    try {
      const message = await transmit(request, headers, route, attempt);
      this.log.add({ kind: "http-response", exchange, status: message.statusCode ?? 0, headers: headerList(message) });
      if (keepsCookies) this.#cookies.keep(url, message.headers["set-cookie"], exchange);
      if (route.forwarder && message.statusCode === 407) throw route.forwarder.refusal(message.destroy());
      return { exchange, method, url, message };
    } catch (error) {
      const { message, code } = error as NodeJS.ErrnoException;
      this.log.add({ kind: "http-end", exchange, error: message || code });
      const isStale = attempt.isReused && code === "ECONNRESET";
      if (isStale && (request.repeatable || method === "GET")) return this.#exchange(request, isFirstOrigin);
      throw isProblem(error) ? error : new NetworkProblem(url, error);
    }
  }

  #headersFor({ url, headers, bound }: HttpRequest, token: string | undefined): HeaderList {
    // Any header of the user's may be a credential, so none of them follows a redirect to another origin.
    const layers = [
      { "User-Agent": `mcp-workbench/${VERSION}`, "Accept-Encoding": ACCEPTED_CODINGS },
      token ? { Authorization: token } : undefined,
      headers,
      bound?.origin === url.origin ? bound.headers : undefined,
      url.origin === this.#origin ? this.target.headers : undefined,
    ];
    const all = layers.flatMap((layer) => Object.entries(layer ?? {}));
    return distinctBy(all, ([name]) => name.toLowerCase());
  }

  async #withCookies(headers: HeaderList, url: URL): Promise<HeaderList> {
    const given = headers.find(([name]) => name.toLowerCase() === "cookie");
    const cookie = await this.#cookies.header(url, given?.[1]);
    return cookie ? [...headers.filter((header) => header !== given), [given?.[0] ?? "Cookie", cookie]] : headers;
  }

  #route(url: URL, showsCertificate: boolean): Promise<Route> {
    const key = `${url.origin} ${showsCertificate}`;
    const route = this.#routes.get(key) ?? routeTo(url, this.#dialer, showsCertificate);
    this.#routes.set(key, route);
    return route;
  }

  #redirected({ url, method, message }: HttpResponse, location: string, hops: number): URL {
    const next = URL.canParse(location, url.href) ? new URL(location, url) : undefined;
    const refuse = (why: string, help?: string): Problem =>
      new Problem({
        code: "http",
        message: `${url.href} redirects (HTTP ${message.statusCode}) to ${next?.href ?? location}, ${why}.`,
        help,
      });
    if (!next || !/^https?:$/.test(next.protocol)) throw refuse("which is not an http(s) URL");
    if (url.protocol === "https:" && next.protocol === "http:") {
      throw refuse("which is not encrypted", "Use the final URL with https://. Behind a proxy, forward the scheme.");
    }
    if (method !== "GET" && message.statusCode !== 307 && message.statusCode !== 308) {
      throw refuse(`which would turn the ${method} into a GET`, "Use the final URL, or redirect with 307 or 308.");
    }
    if (hops >= this.log.limits.redirects) throw refuse(`after ${hops} other redirects`, raiseHint("redirects"));
    return next;
  }
}

function ignore(): void {}

function transmit(
  { method, url, body, signal }: HttpRequest,
  headers: HeaderList,
  { options, forwarder }: Route,
  attempt: { isReused: boolean },
): Promise<IncomingMessage> {
  return new Promise((resolve, reject) => {
    const path = `${forwarder ? url.origin : ""}${url.pathname}${url.search}`;
    const all = { ...forwarder?.headers, ...Object.fromEntries(headers) };
    const outgoing = start(url, { ...options, method, path, signal, headers: all }, resolve);
    attempt.isReused = outgoing.reusedSocket;
    // If aborted just as its response ends, a request releases its socket before the socket emits the error.
    outgoing.once("socket", (socket) => socket.off("error", ignore).on("error", ignore));
    outgoing.on("error", reject).end(body);
    if (!signal || attempt.isReused) return;
    // Node reports an abort only once the request has a socket, and dialling may hang.
    const giveUp = (): void => reject(signal.reason);
    if (signal.aborted) return giveUp();
    signal.addEventListener("abort", giveUp, { once: true });
    for (const event of ["socket", "error"]) outgoing.once(event, () => signal.removeEventListener("abort", giveUp));
  });
}

export function headerList({ rawHeaders }: IncomingMessage): HeaderList {
  return rawHeaders.flatMap((name, index): HeaderList => (index % 2 ? [] : [[name, rawHeaders[index + 1] ?? ""]]));
}

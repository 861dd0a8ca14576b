import type { Agent, IncomingMessage, request } from "node:http";
import { raiseHint } from "../limits.js";
import { Problem } from "../report/problem.js";
import type { HeaderList } from "../trace/events.js";
import type { HttpTarget } from "../trace/target.js";
import type { TrafficLog } from "../trace/traffic-log.js";
import { VERSION } from "../version.js";
import { NetworkProblem } from "./network-problem.js";
import { toFrame } from "./transport.js";

export interface HttpRequest {
  method: "GET" | "POST" | "DELETE";
  url: URL;
  headers?: Record<string, string>;
  /** Headers that go to one origin only, such as the session id that it issued. */
  bound?: { origin: string; headers: Record<string, string> };
  body?: string | Uint8Array;
  signal?: AbortSignal;
  repeatable?: boolean;
}

export interface HttpResponse {
  exchange: number;
  method: string;
  /** After redirects. */
  url: URL;
  redirectedFrom?: URL;
  message: IncomingMessage;
}

// Shorter than any common server's keep-alive time, so that we seldom write to a socket that is being closed.
const IDLE_SOCKET_MS = 2000;

/** HTTP on `node:http`, which shows raw headers and has no timeout of its own. Every hop reaches the log. */
export class HttpClient {
  readonly #origin: string;
  readonly #dialers = new Map<string, Promise<{ agent: Agent; request: typeof request }>>();
  #exchanges = 0;
  #isClosed = false;

  constructor(
    private readonly target: HttpTarget,
    private readonly log: TrafficLog,
  ) {
    this.#origin = new URL(target.url).origin;
  }

  async send(request: HttpRequest): Promise<HttpResponse> {
    let { url } = request;
    for (let hops = 0; ; hops++) {
      const response = await this.#exchange({ ...request, url });
      const { statusCode = 0, headers } = response.message;
      if (![301, 302, 303, 307, 308].includes(statusCode) || headers.location === undefined) {
        return hops === 0 ? response : { ...response, redirectedFrom: request.url };
      }
      response.message.destroy();
      this.log.add({ kind: "http-end", exchange: response.exchange });
      url = this.#redirected(response, headers.location, hops);
    }
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    for (const dialer of this.#dialers.values()) (await dialer).agent.destroy();
  }

  async #exchange(request: HttpRequest): Promise<HttpResponse> {
    const { method, url, body, signal } = request;
    const { agent, request: start } = await this.#dialer(url.protocol);
    if (this.#isClosed) throw new Problem({ code: "closed", message: "The connection was closed." });
    const exchange = ++this.#exchanges;
    const headers = this.#headersFor(request);
    this.log.add({ kind: "http-request", exchange, method, url: url.href, headers });
    if (body !== undefined) this.log.add(toFrame("client", body, exchange));
    let isReused = false;
    try {
      const message = await new Promise<IncomingMessage>((resolve, reject) => {
        const outgoing = start(url, { method, agent, signal, headers: Object.fromEntries(headers) }, resolve);
        isReused = outgoing.reusedSocket;
        // Aborted just as its response ends, a request gives its socket up before the socket emits the error.
        outgoing.once("socket", (socket) => socket.off("error", ignore).on("error", ignore));
        outgoing.on("error", reject).end(body);
      });
      this.log.add({ kind: "http-response", exchange, status: message.statusCode ?? 0, headers: pairs(message) });
      return { exchange, method, url, message };
    } catch (error) {
      const { message, code } = error as NodeJS.ErrnoException;
      this.log.add({ kind: "http-end", exchange, error: message || code });
      if (isReused && code === "ECONNRESET" && (request.repeatable || method === "GET")) return this.#exchange(request);
      throw new NetworkProblem(url, error);
    }
  }

  #headersFor({ url, headers, bound }: HttpRequest): HeaderList {
    // Any header of the user's may be a credential, so none of them follows a redirect to another origin.
    const layers = [
      { "User-Agent": `mcp-workbench/${VERSION}` },
      headers,
      bound?.origin === url.origin ? bound.headers : undefined,
      url.origin === this.#origin ? this.target.headers : undefined,
    ];
    const all = layers.flatMap((layer) => Object.entries(layer ?? {}));
    return [...new Map(all.map((header) => [header[0].toLowerCase(), header])).values()];
  }

  #dialer(protocol: string): Promise<{ agent: Agent; request: typeof request }> {
    let dialer = this.#dialers.get(protocol);
    dialer ??= (protocol === "https:" ? import("node:https") : import("node:http")).then(({ Agent, request }) => ({
      agent: new Agent({ keepAlive: true, timeout: IDLE_SOCKET_MS }),
      request,
    }));
    this.#dialers.set(protocol, dialer);
    return dialer;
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

function pairs({ rawHeaders }: IncomingMessage): HeaderList {
  return rawHeaders.flatMap((name, index): HeaderList => (index % 2 ? [] : [[name, rawHeaders[index + 1] ?? ""]]));
}

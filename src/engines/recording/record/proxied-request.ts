import { type IncomingMessage, type ServerResponse, request as start } from "node:http";
import { tryParseJson } from "../../../base/json/codec.js";
import { isProblem, type Problem } from "../../../base/report/problem.js";
import { type HttpTarget, learnSecrets } from "../../../wire/target/target.js";
import type { HeaderList } from "../../../wire/trace/events.js";
import { canUnpack } from "../../../wire/transport/content-coding.js";
import { headerList } from "../../../wire/transport/http-client.js";
import { NetworkProblem } from "../../../wire/transport/network-problem.js";
import type { Route } from "../../../wire/transport/route.js";
import { WholeBody } from "../whole-body.js";
import type { Connection, Connections } from "./connections.js";
import type { Recorder } from "./recorder.js";
import { ResponseTap } from "./response-tap.js";

const LONGEST_HELD = 8192;
const FIRST_DATA = /(?<=^|[\r\n])(data: ?)([^\r\n]*)(?=[\r\n])/;

/**
 * An HTTP+SSE stream begins by saying where to POST. If that is an absolute URL, a client would reject it for not being
 * on the proxy's origin, or bypass the proxy. Only that line is buffered until it is complete.
 */
class EndpointRewriter {
  #held = "";
  #isDone = false;

  constructor(private readonly throughProxy: (url: string) => string) {}

  /** The bytes to send on for this chunk. */
  push(chunk: Buffer): Buffer {
    if (this.#isDone) return chunk;
    // Latin-1 maps bytes to characters one to one.
    let text = this.#held + chunk.toString("latin1");
    this.#isDone = FIRST_DATA.test(text) || text.length > LONGEST_HELD;
    text = text.replace(FIRST_DATA, (_, field: string, url: string) => field + this.throughProxy(url));
    const end = this.#isDone ? text.length : Math.max(text.lastIndexOf("\n"), text.lastIndexOf("\r")) + 1;
    this.#held = text.slice(end);
    return Buffer.from(text.slice(0, end), "latin1");
  }

  get rest(): Buffer {
    return Buffer.from(this.#held, "latin1");
  }
}

// Hop-by-hop headers, which Node writes itself.
const OF_ONE_HOP = /^(?:host|connection|keep-alive|proxy-\w+|te|trailer|transfer-encoding|upgrade|expect)$/i;

export interface Upstream {
  target: HttpTarget;
  endpoint: URL;
  route: Route;
  connections: Connections;
  recorder: Recorder;
  onProblem(problem: Problem): void;
}

/** One request on its way to the server, and the response on its way back. */
export class ProxiedRequest {
  readonly #url: URL;
  readonly #path: string;
  readonly #headers: HeaderList;
  readonly #body: WholeBody;
  /** Undefined until the request is logged, and null if it is not to be. */
  #logged: { connection: Connection; exchange: number } | null | undefined;
  #hasHostLeft = false;

  constructor(
    private readonly request: IncomingMessage,
    private readonly response: ServerResponse,
    private readonly upstream: Upstream,
  ) {
    const { endpoint, target, recorder } = upstream;
    // The query of the server's URL may hold a key, which the host then need not know.
    this.#path = request.url === endpoint.pathname ? `${endpoint.pathname}${endpoint.search}` : (request.url ?? "/");
    this.#url = new URL(`${endpoint.origin}${this.#path}`);
    const own = Object.entries(target.headers ?? {});
    const isReplaced = (name: string): boolean => own.some(([other]) => other.toLowerCase() === name.toLowerCase());
    this.#headers = [
      ...endToEnd(request)
        .filter(([name]) => !isReplaced(name))
        .map(readableCodings),
      ...own,
    ];
    this.#body = new WholeBody(recorder.limits.frameBytes);
    learnSecrets(recorder.redactor, { url: this.#url.href, headers: Object.fromEntries(this.#headers) });
  }

  begin(): void {
    const { request, response } = this;
    const { options, forwarder } = this.upstream.route;
    const { origin, host } = this.#url;
    const ofThisHop = [["Host", host], ...Object.entries(forwarder?.headers ?? {})];
    if (request.headers["transfer-encoding"]) ofThisHop.push(["Transfer-Encoding", "chunked"]);
    const outgoing = start(origin, {
      ...options,
      method: request.method,
      path: `${forwarder ? origin : ""}${this.#path}`,
      // Node's types lack the list form, which alone keeps the order and the repeats.
      headers: [...ofThisHop, ...this.#headers].flat() as never,
    });
    let hasAnswer = false;
    outgoing.on("response", (message) => {
      hasAnswer = true;
      this.#answer(message);
    });
    outgoing.on("error", (error) => hasAnswer || this.#fail(error));
    request.on("data", (chunk: Buffer) => this.#body.push(chunk)).on("end", () => this.#log());
    request.pipe(outgoing);
    response.on("close", () => {
      this.#hasHostLeft = !response.writableEnded;
      // Closing the connection is how a client cancels, so the server has to see it.
      if (this.#hasHostLeft) outgoing.destroy();
    });
  }

  /** Waits for the body, which identifies the connection, unless the server answers first. */
  #log(): { connection: Connection; exchange: number } | null {
    if (this.#logged !== undefined) return this.#logged;
    const { request } = this;
    const message = this.#body.isTooLong ? undefined : tryParseJson(this.#body.bytes.toString());
    const connection = this.upstream.connections.of(request, this.#url, message);
    this.#logged = connection ? { connection, exchange: ++connection.exchanges } : null;
    if (!connection) return null;
    const { log, exchanges: exchange } = connection;
    const { method = "", readableEnded, headers } = request;
    log.add({ kind: "http-request", exchange, method, url: this.#url.href, headers: this.#headers });
    const isReadable = (readableEnded || method !== "POST") && headers["content-encoding"] === undefined;
    this.#body.logAs("client", isReadable, exchange, log);
    return this.#logged;
  }

  #answer(message: IncomingMessage): void {
    const { response } = this;
    const tap = this.#tap(message);
    const headers = endToEnd(message).flatMap(([name, value]) => [
      name,
      /^location$/i.test(name) ? this.#throughProxy(value) : /^set-cookie$/i.test(name) ? forLoopback(value) : value,
    ]);
    response.sendDate = false;
    try {
      response.writeHead(message.statusCode ?? 0, message.statusMessage, headers).flushHeaders();
    } catch {
      // Node reads some heads that it will not write, such as a status below 100.
      response.destroy();
    }
    const announcesEndpoint = this.request.method === "GET" && this.#logged?.connection.transport === "sse";
    const isPlainStream = !message.headers["content-length"] && !message.headers["content-encoding"];
    const rewriter = announcesEndpoint && isPlainStream ? new EndpointRewriter(this.#throughProxy) : undefined;
    message.on("data", (chunk: Buffer) => {
      const send = (): void => void (response.write(rewriter?.push(chunk) ?? chunk) || message.pause());
      if (tap) tap.push(chunk, send);
      else send();
    });
    response.on("drain", () => message.resume());
    message.on("error", () => {});
    message.on("close", async () => {
      const cutBy = this.#hasHostLeft ? "the client hung up" : "the connection was cut";
      await tap?.end(message.complete ? undefined : cutBy);
      if (message.complete) response.end(rewriter?.rest);
      // Ending the socket delivers what was written, and still leaves the response unfinished.
      else response.socket?.end();
    });
  }

  #tap(message: IncomingMessage): ResponseTap | undefined {
    const logged = this.#log();
    if (!logged) return undefined;
    const { connection, exchange } = logged;
    const { connections } = this.upstream;
    connection.log.add({
      kind: "http-response",
      exchange,
      status: message.statusCode ?? 0,
      headers: headerList(message),
    });
    connections.answered(connection, this.request, this.#url, message);
    return new ResponseTap(message, exchange, connection.log, ({ name, data }) => {
      if (name === "endpoint") connections.announced(connection, data.toString().trim(), this.#url);
    });
  }

  #fail(error: Error): void {
    const problem = isProblem(error) ? error : new NetworkProblem(this.#url, error);
    const logged = this.#log();
    const reason = this.#hasHostLeft ? "the client hung up" : problem.message;
    logged?.connection.log.add({ kind: "http-end", exchange: logged.exchange, error: reason });
    if (this.#hasHostLeft) return;
    this.upstream.onProblem(problem);
    const text = this.upstream.recorder.redactor.text(`mcp-workbench record: ${problem.message}\n`);
    this.response.writeHead(502, { "Content-Type": "text/plain; charset=utf-8" }).end(text);
  }

  /** A whole URL on the server's origin, as it is reached through us. */
  readonly #throughProxy = (text: string): string => {
    const url = URL.canParse(text) ? new URL(text) : undefined;
    return url?.origin === this.#url.origin ? `http://${this.request.headers.host}${url.pathname}${url.search}` : text;
  };
}

function endToEnd(message: IncomingMessage): HeaderList {
  return headerList(message).filter(([name]) => !OF_ONE_HOP.test(name));
}

/** An answer in a coding that we cannot unpack would be missing from the trace. */
function readableCodings([name, value]: HeaderList[number]): HeaderList[number] {
  if (!/^accept-encoding$/i.test(name)) return [name, value];
  const offers = value.split(",").filter((offer) => canUnpack(offer.replace(/;.*/, "").trim()));
  return [name, offers.join(",").trim() || "identity"];
}

/** The host reaches us by plain HTTP under another name, and would not send such a cookie back. */
function forLoopback(cookie: string): string {
  return cookie.replace(/;\s*(?:domain\s*=[^;]*|secure\s*(?=;|$))/gi, "");
}

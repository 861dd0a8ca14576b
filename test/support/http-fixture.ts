import type { IncomingHttpHeaders, ServerResponse } from "node:http";
import { text } from "node:stream/consumers";
import { listening } from "./listening.js";

/** One HTTP request, with the fields of the JSON-RPC message in it and ways to answer. */
export class Exchange {
  method?: string;
  id?: unknown;
  params?: Record<string, unknown>;

  constructor(
    readonly verb: string,
    readonly path: string,
    readonly headers: IncomingHttpHeaders,
    readonly body: string,
    readonly response: ServerResponse,
  ) {
    if (body && !headers["content-type"]?.includes("form-urlencoded")) Object.assign(this, JSON.parse(body));
  }

  frame(fields: object) {
    return JSON.stringify({ jsonrpc: "2.0", id: this.id, ...fields });
  }

  status(status: number, headers = {}, body = "") {
    return this.response.writeHead(status, headers).end(body);
  }

  result(result: object, headers = {}) {
    return this.status(200, { "Content-Type": "application/json; charset=utf-8", ...headers }, this.frame({ result }));
  }

  error(error: object, status = 200) {
    return this.status(status, { "Content-Type": "application/json" }, this.frame({ error }));
  }

  stream() {
    this.response.writeHead(200, { "Content-Type": "Text/Event-Stream; charset=utf-8" }).flushHeaders();
    return this.response;
  }
}

export const said = (words: string) => ({ content: [{ type: "text", text: words }] });
export const TOOLS = { tools: [{ name: "t", inputSchema: { type: "object" } }] };
export const greeting = (protocolVersion: unknown) => ({
  protocolVersion,
  capabilities: { tools: {}, logging: {} },
  serverInfo: { name: "http-fixture", version: "1" },
});

/**
 * A Streamable HTTP server on loopback with one tool, `t`. `bend` sees each request first, and returns something truthy
 * if it has dealt with it. `sessions` holds the ids that are valid.
 */
export async function httpFixture(bend: (exchange: Exchange) => unknown = () => false, { stateless = false } = {}) {
  const seen: Exchange[] = [];
  const sessions = new Set<unknown>();
  let opened = 0;
  const inHandshakeEra = (exchange: Exchange) => {
    const { verb, method, params, id, headers } = exchange;
    if (method === "initialize") {
      sessions.add(`session-${++opened}`);
      return exchange.result(greeting(params?.protocolVersion), { "Mcp-Session-Id": `session-${opened}` });
    }
    if (!sessions.has(headers["mcp-session-id"])) return exchange.status(headers["mcp-session-id"] ? 404 : 400);
    if (verb !== "POST") return exchange.status(verb === "GET" ? 405 : 200);
    if (id === undefined || method === undefined) return exchange.status(202);
    return exchange.result(method === "tools/list" ? TOOLS : method === "tools/call" ? said("done") : {});
  };
  const inStatelessEra = (exchange: Exchange) => {
    const result = {
      "server/discover": { supportedVersions: ["2026-07-28"], capabilities: { tools: { listChanged: true } } },
      "tools/list": TOOLS,
      "tools/call": said("done"),
    }[exchange.method ?? ""];
    if (result) return exchange.result({ resultType: "complete", ttlMs: 0, cacheScope: "private", ...result });
    return exchange.error({ code: -32601, message: "Method not found" }, 404);
  };
  const { origin } = await listening(async (request, response) => {
    const body = await text(request).catch(() => "");
    const exchange = new Exchange(request.method ?? "", request.url ?? "", request.headers, body, response);
    seen.push(exchange);
    if (!(await bend(exchange))) (stateless ? inStatelessEra : inHandshakeEra)(exchange);
  });
  const sent = (name: string) => seen.filter(({ method, verb }) => (method ?? verb) === name);
  return { origin, url: `${origin}/mcp`, seen, sent, sessions };
}

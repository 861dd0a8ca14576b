import { randomUUID } from "node:crypto";
import type { IncomingMessage, ServerResponse } from "node:http";
import { stringifyJson } from "../../../base/json/codec.js";
import { type JsonObject, valueAt } from "../../../base/json/value.js";
import type { Limits } from "../../../base/util/limits.js";
import { RecentMap } from "../../../base/util/recent-map.js";
import { ERROR_CODES, type Message } from "../../../wire/protocol/messages.js";
import { namedRevisionIn } from "../../../wire/protocol/wire-rules/context.js";
import { type Listener, listenOnLoopback } from "../../../wire/transport/listen.js";
import { WholeBody } from "../whole-body.js";
import { readIncoming } from "./incoming.js";
import { Player, type ReplayContext, type Send } from "./player.js";

export const MCP_PATH = "/mcp";
const SSE_PATH = "/sse";
const MOST_SESSIONS = 1000;
const MOST_HELD = 1000;
const STREAM = { "Content-Type": "text/event-stream", "Cache-Control": "no-cache", "X-Accel-Buffering": "no" };
const STATUS_OF_ERROR = new Map<unknown, number>([
  [ERROR_CODES.methodNotFound, 404],
  [ERROR_CODES.missingClientCapability, 400],
  [ERROR_CODES.unsupportedVersion, 400],
]);

/** One client's position in the trace, and its stream for unsolicited messages. */
class Session {
  readonly id = randomUUID();
  readonly player: Player;
  #stream: ServerResponse | undefined;
  readonly #held: JsonObject[] = [];

  constructor(context: ReplayContext) {
    this.player = new Player(context, this.announce);
  }

  readonly announce: Send = (message) => {
    if (this.#stream && !this.#stream.destroyed) writeEvent(this.#stream, message);
    else if (this.#held.length < MOST_HELD) this.#held.push(message);
  };

  listen(stream: ServerResponse): void {
    this.end();
    this.#stream = stream;
    stream.writeHead(200, STREAM).flushHeaders();
    for (const message of this.#held.splice(0)) writeEvent(stream, message);
  }

  end(): void {
    this.#stream?.end();
    this.#stream = undefined;
  }
}

/** Serves Streamable HTTP in both eras, and HTTP+SSE. */
export function replayOnHttp(context: ReplayContext, port: number, limits: Limits): Promise<Listener> {
  const sessions = new RecentMap<unknown, Session>(MOST_SESSIONS);
  // Requests of 2026-07-28 do not say which client they are from.
  const stateless = new Session(context);

  function open(): Session {
    const session = new Session(context);
    sessions.set(session.id, session);
    return session;
  }

  async function serve(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const [path, query] = (request.url ?? "").split("?");
    const { method, headers } = request;
    if (path !== MCP_PATH && path !== SSE_PATH) return refuse(response, 404, `The MCP endpoint is ${MCP_PATH}.`);
    if (path === SSE_PATH && method === "GET") {
      const session = open();
      session.listen(response);
      return void response.write(`event: endpoint\ndata: ${SSE_PATH}?${session.id}\n\n`);
    }
    const id = path === SSE_PATH ? (query ?? "") : headers["mcp-session-id"];
    const session = sessions.get(id);
    if (id !== undefined && !session) return refuse(response, 404, "There is no such session.");
    if (method === "POST") return post(request, response, session, path === SSE_PATH);
    if (session && method === "GET") return session.listen(response);
    if (!session || method !== "DELETE") return refuse(response.setHeader("Allow", "POST"), 405, "Send a POST.");
    sessions.delete(id);
    session.end();
    session.player.stopWaiting();
    response.end();
  }

  async function post(
    request: IncomingMessage,
    response: ServerResponse,
    known: Session | undefined,
    isSse: boolean,
  ): Promise<void> {
    const body = new WholeBody(limits.frameBytes);
    for await (const chunk of request) body.push(chunk);
    const incoming = readIncoming(body.bytes, limits);
    if ("refusal" in incoming) return writeJson(response, 400, incoming.refusal);
    const { messages } = incoming;
    const asked = messages.find((message) => message.kind === "request");
    const isOpening = !known && asked?.method === "initialize";
    const session = known ?? (isOpening ? open() : stateless);
    if (isSse || !asked) {
      response.writeHead(202).end();
      for (const message of messages) void session.player.receive(message, session.announce);
    } else if (session !== stateless) {
      if (isOpening && context.script.speaks(false)) response.setHeader("Mcp-Session-Id", session.id);
      await answer(messages, session, response, () => 200);
    } else if (namedRevisionIn(asked.params) === undefined) {
      refuse(response, 400, "A request needs the Mcp-Session-Id that initialize gave, or a revision in its _meta.");
    } else {
      // A 400 without a stateless-era error makes a client fall back to initialize.
      const statusOf = (code: unknown): number =>
        context.script.speaks(true) ? (STATUS_OF_ERROR.get(code) ?? 200) : 400;
      const hangUp = new AbortController();
      response.once("close", () => hangUp.abort());
      await answer(messages, session, response, statusOf, hangUp);
    }
  }

  return listenOnLoopback(port, (request, response) => {
    serve(request, response).catch(() => response.destroy());
  });
}

/** A lone response goes as JSON, and anything more as a stream. */
async function answer(
  messages: Message[],
  { player }: Session,
  response: ServerResponse,
  statusOf: (errorCode: unknown) => number,
  hangUp?: AbortController,
): Promise<void> {
  const reply: Send = (message) => {
    if (!response.headersSent && message.method === undefined && messages.length === 1) {
      return writeJson(response, statusOf(valueAt(message, "error", "code")), message);
    }
    if (!response.headersSent) response.writeHead(200, STREAM);
    writeEvent(response, message);
  };
  await Promise.all(messages.map((message) => player.receive(message, reply, hangUp)));
  if (!response.headersSent) response.writeHead(200, STREAM);
  response.end();
}

function writeEvent(stream: ServerResponse, message: JsonObject): void {
  stream.write(`data: ${stringifyJson(message)}\n\n`);
}

function writeJson(response: ServerResponse, status: number, message: JsonObject): void {
  response.writeHead(status, { "Content-Type": "application/json" }).end(stringifyJson(message));
}

function refuse(response: ServerResponse, status: number, reason: string): void {
  response.writeHead(status, { "Content-Type": "text/plain" }).end(`${reason}\n`);
}

import type { IncomingMessage } from "node:http";
import type { Duplex } from "node:stream";
import { type WebSocket, WebSocketServer } from "ws";
import { z } from "zod";
import { type Json, textAt } from "../../../base/json/value.js";
import { problemOf, usageProblem } from "../../../base/report/problem.js";
import { masked } from "../../../base/secrets/boundary.js";
import { type Gate, isSameOrigin } from "../gate.js";
import type { Workspace } from "../workspace.js";
import { CLOSED_FOR_TOKEN, decode, encode, type FromApp, SOCKET_PATH, SUBPROTOCOL, type ToApp } from "./messages.js";
import type { Procedure } from "./procedure.js";

const fromApp: z.ZodType<FromApp> = z.union([
  z.object({ id: z.number(), cancel: z.literal(true) }),
  z.object({ id: z.number(), call: z.string(), input: z.unknown().optional() }),
]);

/** Serves the procedures, to our own page alone and only with the token. One socket carries all calls of a tab. */
export class SocketServer {
  readonly #server = new WebSocketServer({ noServer: true, handleProtocols: () => SUBPROTOCOL });
  readonly #running = new Set<Promise<void>>();

  constructor(
    private readonly procedures: Record<string, Procedure>,
    private readonly workspace: Workspace,
    private readonly gate: Gate,
  ) {}

  upgrade(request: IncomingMessage, stream: Duplex, head: Buffer): void {
    const header = (name: string): string | undefined => request.headers[name]?.toString();
    if (request.url !== SOCKET_PATH || !this.gate.knowsHost(header("host")) || !isSameOrigin(header)) {
      stream.on("error", () => {}).end("HTTP/1.1 403 Forbidden\r\nConnection: close\r\nContent-Length: 0\r\n\r\n");
      return;
    }
    const hasToken = this.gate.isToken(header("sec-websocket-protocol")?.split(/ *, */)[1]);
    this.#server.handleUpgrade(request, stream, head, (socket) => {
      socket.on("error", () => socket.terminate());
      // A page is not told why a handshake failed, but it does see a closing code.
      if (hasToken) this.#serve(socket, header("origin") ?? `http://${header("host")}`);
      else socket.close(CLOSED_FOR_TOKEN);
    });
  }

  /** Resolves when all calls have shut down, so that each has closed what it started. */
  async close(): Promise<void> {
    for (const socket of this.#server.clients) socket.terminate();
    await Promise.all(this.#running);
  }

  #serve(socket: WebSocket, origin: string): void {
    const calls = new Map<number, AbortController>();
    const send = (message: ToApp): Promise<void> =>
      new Promise((resolve) => socket.send(encode(message), () => resolve()));
    socket.on("close", () => {
      for (const call of calls.values()) call.abort();
    });
    socket.on("message", (data) => {
      const message = readMessage(data.toString());
      if (!message) return socket.close(1007, "The message is malformed.");
      const { id } = message;
      if ("cancel" in message) return calls.get(id)?.abort();
      if (calls.has(id)) return socket.close(1007, "The id is in use.");
      const call = new AbortController();
      calls.set(id, call);
      const running = this.#run(message, origin, call.signal, send).finally(() => {
        calls.delete(id);
        this.#running.delete(running);
      });
      this.#running.add(running);
    });
  }

  async #run(
    { id, call, input }: Extract<FromApp, { call: string }>,
    origin: string,
    signal: AbortSignal,
    send: (message: ToApp) => Promise<void>,
  ): Promise<void> {
    const { procedures, workspace } = this;
    try {
      const procedure = Object.hasOwn(procedures, call) ? procedures[call] : undefined;
      if (!procedure) throw usageProblem(`There is no procedure "${call}".`, "Reload the page.");
      const parsed = procedure.input.safeParse(input);
      if (!parsed.success) throw usageProblem(`${call} was called wrongly. ${z.prettifyError(parsed.error)}`);
      const redactor = workspace.servers.redactorOf(textAt(input as Json, "serverId"));
      const shown = (value: unknown): unknown => (procedure.isUnmasked ? value : masked(value, redactor));
      const emit = (event: unknown): Promise<void> => send({ id, kind: "event", value: shown(event) });
      const result = await procedure.run(parsed.data, { workspace, origin, signal, emit });
      await send({ id, kind: "result", value: shown(result) });
    } catch (error) {
      await send({ id, kind: "problem", value: masked(problemOf(error), workspace.redactor) });
    }
  }
}

function readMessage(text: string): FromApp | undefined {
  try {
    return fromApp.parse(decode(text));
  } catch {
    return undefined;
  }
}

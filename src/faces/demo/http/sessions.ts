import { randomUUID } from "node:crypto";
import { WebStandardStreamableHTTPServerTransport as SessionTransport } from "@modelcontextprotocol/server";
import { announceChanges } from "../announce.js";
import { createDemoServer } from "../server.js";
import type { DemoState } from "../state.js";
import { RecentEvents } from "./recent-events.js";

const MAX_SESSIONS = 100;

/** Streamable HTTP for the handshake revisions. Many clients never end their session, so the oldest is evicted. */
export class Sessions {
  /** Least recently used first. */
  private readonly transports = new Map<string, SessionTransport>();

  constructor(private readonly state: DemoState) {}

  async fetch(request: Request, hangUp: AbortSignal): Promise<Response> {
    const id = request.headers.get("mcp-session-id");
    if (!id) return this.open(request);
    const transport = this.transports.get(id);
    if (!transport) {
      const error = { code: -32001, message: "Session not found. Send initialize to start a new one." };
      return Response.json({ jsonrpc: "2.0", id: null, error }, { status: 404 });
    }
    this.transports.delete(id);
    this.transports.set(id, transport);
    const response = await transport.handleRequest(request);
    return request.method === "GET" && response.ok ? asLiveStream(response, hangUp) : response;
  }

  async close(): Promise<void> {
    await Promise.all([...this.transports.values()].map((transport) => transport.close()));
  }

  private async open(request: Request): Promise<Response> {
    const transport: SessionTransport = new SessionTransport({
      sessionIdGenerator: randomUUID,
      eventStore: new RecentEvents(),
      onsessioninitialized: (id) => this.admit(id, transport),
    });
    const server = createDemoServer(this.state, "legacy");
    announceChanges(server, "legacy", this.state.changes);
    await server.connect(transport);
    const response = await transport.handleRequest(request);
    // Anything but initialize has just been refused.
    if (transport.sessionId === undefined) await server.close();
    return response;
  }

  private async admit(id: string, transport: SessionTransport): Promise<void> {
    const closeServer = transport.onclose;
    transport.onclose = (): void => {
      this.transports.delete(id);
      closeServer?.();
    };
    this.transports.set(id, transport);
    const [stalest] = this.transports.values();
    if (this.transports.size > MAX_SESSIONS) await stalest?.close();
  }
}

/**
 * The SDK's Node adapter sends headers, and notices that the client has left, only when there is something to write.
 * Without this, a quiet GET stream seems to hang, and one that was dropped blocks the next with 409.
 */
function asLiveStream(response: Response, hangUp: AbortSignal): Response {
  const opened = new TransformStream<Uint8Array, Uint8Array>({
    start: (controller) => controller.enqueue(Buffer.from(": open\n\n")),
  });
  return new Response(response.body?.pipeThrough(opened, { signal: hangUp }), response);
}

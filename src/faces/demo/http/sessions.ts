import { randomUUID } from "node:crypto";
import {
  type EventStore,
  type JSONRPCMessage,
  WebStandardStreamableHTTPServerTransport as SessionTransport,
} from "@modelcontextprotocol/server";
import { announceChanges, createDemoServer, type DemoState } from "../server.js";

const MAX_EVENTS = 256;

/** The last events of one session, so that a client can resume a stream with `Last-Event-ID`. */
class RecentEvents implements EventStore {
  private readonly events: { id: string; streamId: string; message: JSONRPCMessage }[] = [];
  private lastId = 0;

  async storeEvent(streamId: string, message: JSONRPCMessage): Promise<string> {
    const id = String(++this.lastId);
    this.events.push({ id, streamId, message });
    if (this.events.length > MAX_EVENTS) this.events.shift();
    return id;
  }

  async getStreamIdForEventId(eventId: string): Promise<string | undefined> {
    return this.events.find(({ id }) => id === eventId)?.streamId;
  }

  async replayEventsAfter(
    lastEventId: string,
    { send }: { send: (eventId: string, message: JSONRPCMessage) => Promise<void> },
  ): Promise<string> {
    const position = this.events.findIndex(({ id }) => id === lastEventId);
    const streamId = this.events[position]?.streamId;
    if (streamId === undefined) throw new Error(`Event ${lastEventId} is no longer kept`);
    for (const event of this.events.slice(position + 1)) {
      if (event.streamId === streamId) await send(event.id, event.message);
    }
    return streamId;
  }
}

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

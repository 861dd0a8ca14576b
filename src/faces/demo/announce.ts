import {
  type McpServer,
  type ProtocolEra,
  ProtocolError,
  ProtocolErrorCode,
  type ServerEvent,
  type ServerEventBus,
} from "@modelcontextprotocol/server";

const MAX_SUBSCRIPTIONS = 1000;

/** Tells the client of a lasting connection about changed resources, until that connection closes. */
export function announceChanges({ server }: McpServer, era: ProtocolEra, changes: ServerEventBus): void {
  const subscribed = new Set<string>();
  let ready = era === "modern";

  if (era === "legacy") {
    server.oninitialized = (): void => {
      ready = true;
    };
    server.setRequestHandler("resources/subscribe", ({ params }) => {
      if (subscribed.size >= MAX_SUBSCRIPTIONS && !subscribed.has(params.uri)) {
        throw new ProtocolError(ProtocolErrorCode.InternalError, `At most ${MAX_SUBSCRIPTIONS} subscriptions at once`);
      }
      subscribed.add(params.uri);
      return {};
    });
    server.setRequestHandler("resources/unsubscribe", ({ params }) => {
      subscribed.delete(params.uri);
      return {};
    });
  }

  async function announce(event: ServerEvent): Promise<void> {
    if (event.kind === "resources_list_changed") await server.sendResourceListChanged();
    // In the stateless era the SDK passes on only what a subscriptions/listen asked for.
    if (event.kind === "resource_updated" && (era === "modern" || subscribed.has(event.uri))) {
      await server.sendResourceUpdated({ uri: event.uri });
    }
  }

  server.onclose = changes.subscribe((event) => {
    if (ready) announce(event).catch((error: Error) => server.onerror?.(error));
  });
}

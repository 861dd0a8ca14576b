import { useEffect } from "react";
import type { ServerView } from "../../../src/faces/web/servers/server.js";
import type { Listing } from "../../../src/services/client/catalogue.js";
import type { ListName } from "../../../src/wire/protocol/methods.js";
import { call, watch } from "../api/client.js";
import { type Query, useQuery } from "../api/hooks.js";
import { token } from "../api/token.js";
import { replaceServer, useRoute } from "./route.js";
import { Store, useStore } from "./store.js";

export type { ServerView };

const servers = new Store<ServerView[] | undefined>(undefined);
/** The ids of the servers that this tab closed. It moves on from those, and from no others. */
const closedHere = new Set<string>();
watch("servers.watch", {}, servers.set);
token.subscribe(() => {
  closedHere.clear();
  servers.set(undefined);
});

/** Absent until the first answer. */
export function useServers(): ServerView[] | undefined {
  return useStore(servers);
}

/** The server that the link names, or the first if it names none. Never another in place of one that is gone. */
export function useCurrentServer(): ServerView | undefined {
  const [all, { server }] = [useServers(), useRoute()];
  return all?.find(({ id }) => id === server) ?? (isFree(server) ? all?.[0] : undefined);
}

/** Writes the current server into the link, so that no other can take its place. Returns whether it has been closed. */
export function usePinnedServer(): boolean {
  const [route, id] = [useRoute(), useCurrentServer()?.id];
  useEffect(() => {
    if (id !== undefined && id !== route.server) replaceServer(route.server, id);
  }, [route, id]);
  return id === undefined && !isFree(route.server);
}

export function closeServer(serverId: string): Promise<void> {
  closedHere.add(serverId);
  return call("servers.remove", { serverId });
}

/** Its name, with what sets it apart from others of that name. */
export function labelOf({ name, difference }: ServerView): string {
  return difference ? `${name} (${difference})` : name;
}

function isFree(named: string | undefined): boolean {
  return named === undefined || closedHere.has(named);
}

/** One of a server's lists. It follows the server's changes, and stays as it was when the connection ends. */
export function useListing(server: ServerView | undefined, list: ListName): Query<Listing> {
  const input = server && { serverId: server.id, list };
  return useQuery("servers.list", input, {
    version: server?.lists[list].version,
    isPaused: server?.state !== "connected" && server?.lists[list].count === undefined,
  });
}

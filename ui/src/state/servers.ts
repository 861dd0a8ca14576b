import type { ServerView } from "../../../src/faces/web/servers/server.js";
import type { Listing } from "../../../src/services/client/catalogue.js";
import type { ListName } from "../../../src/wire/protocol/methods.js";
import { watch } from "../api/client.js";
import { type Query, useQuery } from "../api/hooks.js";
import { useRoute } from "./route.js";
import { Store, useStore } from "./store.js";

export type { ServerView };

const servers = new Store<ServerView[] | undefined>(undefined);
watch("servers.watch", {}, servers.set);

/** Absent until the first answer. */
export function useServers(): ServerView[] | undefined {
  return useStore(servers);
}

/** The server that the link names, or else the first. */
export function useCurrentServer(): ServerView | undefined {
  const [all, { server }] = [useServers(), useRoute()];
  return all?.find(({ id }) => id === server) ?? all?.[0];
}

/** One of a server's lists. It follows the server's changes, and stays as it was when the connection ends. */
export function useListing(server: ServerView | undefined, list: ListName): Query<Listing> {
  const input = server && { serverId: server.id, list };
  return useQuery("servers.list", input, {
    version: server?.lists[list].version,
    isPaused: server?.state !== "connected" && server?.lists[list].count === undefined,
  });
}

import { z } from "zod";
import type { ListName } from "../../protocol/methods.js";
import { LIST_NAMES } from "../../protocol/methods.js";
import { type Invocation, noInput, procedure, watchState } from "../rpc/procedure.js";
import type { ServerView } from "./server.js";

export const ofServer = z.object({ serverId: z.string() });

export const serverProcedures = {
  "servers.watch": procedure({
    input: noInput,
    run(_, invocation: Invocation<ServerView[]>) {
      const { servers } = invocation.workspace;
      return watchState(invocation, servers.changes, () => servers.all.map((server) => server.view));
    },
  }),
  "servers.list": procedure({
    input: ofServer.extend({ list: z.enum(LIST_NAMES as [ListName]), fresh: z.boolean().optional() }),
    run: ({ serverId, list, fresh }, { workspace }) => workspace.servers.get(serverId).connection.list(list, { fresh }),
  }),
  "servers.reconnect": procedure({
    input: ofServer,
    run: ({ serverId }, { workspace }) => workspace.servers.get(serverId).connect(),
  }),
  "servers.remove": procedure({
    input: ofServer,
    run: ({ serverId }, { workspace }) => workspace.servers.remove(serverId),
  }),
};

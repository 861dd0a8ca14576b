import { getRequestListener } from "@hono/node-server";
import { useOptionNames } from "../../base/report/advice.js";
import { API } from "./api.js";
import { createApp, type RestApi } from "./app.js";
import { Gate } from "./gate.js";
import { listen } from "./listen.js";
import { webOptionName } from "./option-names.js";
import { SocketServer } from "./rpc/socket.js";
import { isOnLoopback, nameInLink, type WebSettings } from "./settings.js";
import type { Workspace } from "./workspace.js";

export interface RunningWeb {
  /** The link to open. It holds the token. */
  url: string;
  port: number;
  /** Stops listening, ends all work and closes every server. */
  close(): Promise<void>;
}

export async function startWeb(
  workspace: Workspace,
  rest: RestApi,
  wantedPort: number | undefined,
): Promise<RunningWeb> {
  const gate = new Gate(workspace.settings);
  workspace.redactor.addSecret(gate.token);
  const answer = getRequestListener(createApp(workspace, gate, rest).fetch, { overrideGlobalObjects: false });
  const sockets = new SocketServer(API, workspace, gate);
  const { listeners, port } = await listen(workspace.settings.host, wantedPort);
  useOptionNames(webOptionName);
  for (const listener of listeners) {
    listener.on("request", answer).on("upgrade", (request, socket, head) => sockets.upgrade(request, socket, head));
  }
  const url = linkTo(workspace.settings, port, gate.token);
  workspace.servers.signIns.origin = new URL(url).origin;
  return {
    url,
    port,
    async close() {
      for (const listener of listeners) listener.close().closeAllConnections();
      await Promise.all([sockets.close(), workspace.close(), rest.close()]);
    },
  };
}

/** A fragment is never sent. Off loopback even the page needs the token, so there it has to be in the query. */
function linkTo(settings: WebSettings, port: number, token: string): string {
  return `http://${nameInLink(settings.host)}:${port}/${isOnLoopback(settings) ? "#" : "?"}token=${token}`;
}

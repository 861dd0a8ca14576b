import { once } from "node:events";
import { createServer, type Server } from "node:http";
import type { AddressInfo } from "node:net";
import { getRequestListener } from "@hono/node-server";
import { useOptionNames } from "../../base/report/advice.js";
import { messageOf, usageProblem } from "../../base/report/problem.js";
import { API } from "./api.js";
import { createApp, type RestApi } from "./app.js";
import { Gate } from "./gate.js";
import { webOptionName } from "./option-names.js";
import { SocketServer } from "./rpc/socket.js";
import { DEFAULT_PORT, isOnLoopback, nameInLink, type WebSettings } from "./settings.js";
import type { Workspace } from "./workspace.js";

export interface Listening {
  listeners: Server[];
  port: number;
}

const NO_IPV6 = ["EADDRNOTAVAIL", "EAFNOSUPPORT", "EPROTONOSUPPORT"];

/** Listens on the port. If none is named, it takes the usual one, or else a free one. */
async function listen(host: string, port: number | undefined): Promise<Listening> {
  try {
    return await listenOn(host, port ?? DEFAULT_PORT).catch((error: unknown) => {
      if (port || codeOf(error) !== "EADDRINUSE") throw error;
      return listenOn(host, 0);
    });
  } catch (error) {
    const code = codeOf(error);
    if (code === "EADDRINUSE") throw usageProblem(`Port ${port} is taken.`, "Name another, or leave --port out.");
    const help = code === "EACCES" ? "Choose a port above 1023." : "Check MCP_EXPLORER_HOST.";
    throw usageProblem(`Cannot listen on ${host}: ${messageOf(error)}.`, help);
  }
}

async function listenOn(host: string, wanted: number): Promise<Listening> {
  const isLocalhost = host === "127.0.0.1" || host === "localhost";
  const first = await bind(isLocalhost ? "127.0.0.1" : host, wanted);
  const { port } = first.address() as AddressInfo;
  if (!isLocalhost) return { listeners: [first], port };
  // A browser may take localhost to mean ::1, where another program would be handed the link with our token.
  try {
    return { listeners: [first, await bind("::1", port)], port };
  } catch (error) {
    if (NO_IPV6.includes(codeOf(error))) return { listeners: [first], port };
    first.close();
    throw error;
  }
}

async function bind(host: string, port: number): Promise<Server> {
  const server = createServer().listen(port, host);
  await once(server, "listening");
  return server;
}

function codeOf(error: unknown): string {
  return (error as NodeJS.ErrnoException).code ?? "";
}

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

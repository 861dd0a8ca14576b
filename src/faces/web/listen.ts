import { createServer, type Server } from "node:http";
import type { AddressInfo } from "node:net";
import { messageOf, usageProblem } from "../../base/report/problem.js";
import { DEFAULT_PORT } from "./settings.js";

export interface Listening {
  listeners: Server[];
  port: number;
}

const NO_IPV6 = ["EADDRNOTAVAIL", "EAFNOSUPPORT", "EPROTONOSUPPORT"];

/** Listens on the port. If none is named, it takes the usual one, or else a free one. */
export async function listen(host: string, port: number | undefined): Promise<Listening> {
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

function bind(host: string, port: number): Promise<Server> {
  return new Promise((resolve, reject) => {
    const server = createServer().once("error", reject);
    server.listen(port, host, () => resolve(server));
  });
}

function codeOf(error: unknown): string {
  return (error as NodeJS.ErrnoException).code ?? "";
}

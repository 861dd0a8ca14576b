import { once } from "node:events";
import { createServer, type IncomingMessage, type RequestListener, type Server } from "node:http";
import type { AddressInfo } from "node:net";
import { messageOf, usageProblem } from "../../base/report/problem.js";

const ADDRESS = "127.0.0.1";
const LOCAL_NAME = String.raw`(?:localhost|127\.0\.0\.1|\[::1\])(?::\d+)?`;
const LOCAL_HOST = new RegExp(`^${LOCAL_NAME}$`, "i");
const LOCAL_ORIGIN = new RegExp(`^https?://${LOCAL_NAME}$`, "i");

export interface Listener {
  origin: string;
  /** Also ends the requests that are in flight. */
  close(): Promise<void>;
}

/** Serves programs on this machine, and no web page from elsewhere. Port 0 takes a free one. */
export async function listenOnLoopback(port: number, serve: RequestListener): Promise<Listener> {
  const server = createServer({ requestTimeout: 0 }, (request, response) => {
    const refusal = whyForeign(request);
    if (refusal) response.writeHead(403, { "Content-Type": "text/plain" }).end(`${refusal}\n`);
    else serve(request, response);
  });
  return {
    origin: await bindToLoopback(server, port),
    async close() {
      server.close().closeAllConnections();
      await once(server, "close");
    },
  };
}

/** Resolves with the origin at which the server now listens. */
export async function bindToLoopback(server: Server, port: number): Promise<string> {
  try {
    await once(server.listen(port, ADDRESS), "listening");
  } catch (error) {
    const isTaken = (error as NodeJS.ErrnoException).code === "EADDRINUSE";
    const reason = isTaken ? "is already in use" : `cannot be used (${messageOf(error)})`;
    throw usageProblem(`Port ${port} ${reason}. Choose another, or give 0 to take a free one.`);
  }
  return `http://${ADDRESS}:${(server.address() as AddressInfo).port}`;
}

/** A web page can reach loopback by DNS rebinding, which shows in Host, or directly, which shows in Origin. */
function whyForeign({ headers: { host = "", origin } }: IncomingMessage): string | undefined {
  if (!LOCAL_HOST.test(host)) return "The Host header must name localhost or 127.0.0.1.";
  if (origin !== undefined && !LOCAL_ORIGIN.test(origin)) return "Only pages on localhost may send requests here.";
  return undefined;
}

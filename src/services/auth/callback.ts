import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { advice } from "../../base/report/advice.js";
import { messageOf, Problem } from "../../base/report/problem.js";
import { hostOf } from "../../wire/transport/dialer.js";

const ANY_PORT = "http://127.0.0.1:0/callback";
const PAGE_HEADERS = { "Content-Type": "text/plain; charset=utf-8", "Cache-Control": "no-store", Connection: "close" };

export interface Callback {
  redirectUri: string;
  arrival: Promise<URL>;
  close(): void;
}

/** Listens on loopback for one redirect: at `required`, else at `preferred` if that is free, else on any port. */
export function listenForRedirect(required?: string, preferred?: string): Promise<Callback> {
  if (!required && preferred?.startsWith("http://127.0.0.1:"))
    return listenAt(preferred).catch(() => listenAt(ANY_PORT));
  return listenAt(required ?? ANY_PORT);
}

async function listenAt(uri: string): Promise<Callback> {
  const url = new URL(uri);
  const server = createServer();
  const arrival = new Promise<URL>((resolve) => {
    server.on("request", ({ url: path = "" }, response) => {
      const asked = URL.canParse(path, uri) ? new URL(path, uri) : undefined;
      const isAnswer = asked?.searchParams.has("code") || asked?.searchParams.has("error");
      if (!isAnswer || asked?.pathname !== url.pathname) return void response.writeHead(404, PAGE_HEADERS).end();
      response.once("close", () => resolve(asked));
      response
        .writeHead(200, PAGE_HEADERS)
        .end("MCP Workbench received the sign-in response. You can close this tab.\n");
    });
  });
  try {
    await once(
      server.listen(Number(url.port || 80), url.hostname === "localhost" ? "127.0.0.1" : hostOf(url)),
      "listening",
    );
  } catch (error) {
    throw new Problem({
      code: "auth",
      message: `Cannot listen for the redirect at ${uri}: ${messageOf(error)}.`,
      help: advice`Stop the program that has that port, or choose another with {oauthRedirectUri}.`,
    });
  }
  url.port = String((server.address() as AddressInfo).port);
  // A registered URI is compared as text, so the user's spelling is kept.
  return {
    redirectUri: uri.includes(":0/") ? url.href : uri,
    arrival,
    close: () => server.close().closeAllConnections(),
  };
}

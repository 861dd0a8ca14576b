import { createServer, type IncomingMessage, request, type ServerResponse } from "node:http";
import type { Duplex } from "node:stream";
import { pipeline } from "node:stream/promises";
import { allowlist } from "../../../services/config/allowlist.js";
import { hostOfSource, type ViewCsp } from "../../../wire/protocol/apps.js";
import type { NetworkSettings } from "../../../wire/target/remote-settings.js";
import { Dialer } from "../../../wire/transport/dialer.js";
import { bindToLoopback, type Listener } from "../../../wire/transport/listen.js";
import { routeTo, tunnelTo } from "../../../wire/transport/route.js";

interface Guarded {
  network: NetworkSettings;
  csp: ViewCsp;
  /** The origins of the host's page and of the sandbox. */
  own: string[];
  /** The request fails once this is done. */
  onFailure(url: URL, error: unknown): Promise<void>;
}

/** The browser's only way out. Every socket is opened by a Dialer, so it obeys the guard and the user's proxy. */
export async function openGuardProxy({ network, csp, own, onFailure }: Guarded): Promise<Listener> {
  const [outside, inside] = [new Dialer(network), new Dialer({ proxy: "none" })];
  const isDeclared = allowlist(Object.values(csp).flat().map(hostOfSource));

  async function serve(
    address: string,
    client: Duplex,
    pass: (url: URL, dialer: Dialer) => Promise<void>,
  ): Promise<void> {
    const url = URL.canParse(address) ? new URL(address) : undefined;
    const isOwn = url && own.includes(url.origin);
    // The policy does not cover preconnecting, or the browser's own errands. A declared frame has a policy of its own.
    if (!url || !(isOwn || csp.frameDomains || isDeclared(url.hostname))) return void client.destroy();
    try {
      await pass(url, isOwn ? inside : outside);
    } catch (error) {
      if (!isOwn && isDeclared(url.hostname) && !client.destroyed) await onFailure(url, error).catch(() => {});
      client.destroy();
    }
  }

  const tunnels = new Set<Duplex>();
  const server = createServer({ requestTimeout: 0 }, (incoming, response) => {
    void serve(incoming.url ?? "", incoming.socket, (url, dialer) => relay(url, dialer, incoming, response));
  }).on("connect", (incoming: IncomingMessage, client: Duplex, head: Buffer) => {
    tunnels.add(client.on("error", () => {}).once("close", () => tunnels.delete(client)));
    void serve(`https://${incoming.url}`, client, async (url, dialer) => {
      const socket = await tunnelTo(url, dialer);
      client.write("HTTP/1.1 200 Connection Established\r\n\r\n");
      socket.write(head);
      pipeline(client, socket, client).catch(() => {});
    });
  });
  return {
    origin: await bindToLoopback(server, 0),
    async close() {
      server.close().closeAllConnections();
      for (const each of tunnels) each.destroy();
      for (const dialer of [outside, inside]) dialer.close();
    },
  };
}

async function relay(url: URL, dialer: Dialer, incoming: IncomingMessage, response: ServerResponse): Promise<void> {
  const { options, forwarder } = await routeTo(url, dialer, false);
  const { "proxy-connection": _, ...headers } = { ...incoming.headers, ...forwarder?.headers };
  const path = forwarder ? url.href : url.pathname + url.search;
  const answer = await new Promise<IncomingMessage>((resolve, reject) => {
    incoming.pipe(request({ ...options, method: incoming.method, path, headers }, resolve).on("error", reject));
  });
  response.writeHead(answer.statusCode ?? 502, answer.rawHeaders).flushHeaders();
  pipeline(answer, response).catch(() => {});
}

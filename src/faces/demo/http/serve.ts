import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import { localhostHostValidation, localhostOriginValidation, toNodeHandler } from "@modelcontextprotocol/node";
import { createMcpHandler, isLegacyRequest } from "@modelcontextprotocol/server";
import { bindToLoopback } from "../../../wire/transport/listen.js";
import { createDemoServer, type DemoState } from "../server.js";
import { Sessions } from "./sessions.js";

const PATH = "/mcp";

export async function serveDemoOnHttp(
  state: DemoState,
  port: number,
): Promise<{ url: string; close: () => Promise<void> }> {
  // The SDK would serve handshake clients without sessions, which leaves no way to ask or notify them.
  const stateless = createMcpHandler(() => createDemoServer(state, "modern"), { legacy: "reject", bus: state.changes });
  const sessions = new Sessions(state);
  const allowsHost = localhostHostValidation();
  const allowsOrigin = localhostOriginValidation();

  async function answer(incoming: IncomingMessage, outgoing: ServerResponse): Promise<void> {
    if (!allowsHost(incoming, outgoing) || !allowsOrigin(incoming, outgoing)) return;
    if (incoming.url?.split("?")[0] !== PATH) {
      outgoing.writeHead(404, { "Content-Type": "text/plain" }).end(`The MCP endpoint is ${PATH}\n`);
      return;
    }
    const hangUp = new AbortController();
    outgoing.once("close", () => hangUp.abort());
    const fetch = async (request: Request): Promise<Response> =>
      (await isLegacyRequest(request)) ? sessions.fetch(request, hangUp.signal) : stateless.fetch(request);
    await toNodeHandler({ fetch })(incoming, outgoing);
  }

  const server = createServer((incoming, outgoing) => {
    answer(incoming, outgoing).catch(() => outgoing.destroy());
  });
  return {
    url: `${await bindToLoopback(server, port)}${PATH}`,
    close: async (): Promise<void> => {
      server.close();
      await Promise.all([stateless.close(), sessions.close()]);
    },
  };
}

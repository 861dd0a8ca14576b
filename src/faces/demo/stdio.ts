import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { LineTransport } from "../../services/serving/line-transport.js";
import { announceChanges, createDemoServer, type DemoState } from "./server.js";

export function serveDemoOnStdio(state: DemoState): { close: () => Promise<void> } {
  return serveStdio(
    ({ era }) => {
      const server = createDemoServer(state, era);
      announceChanges(server, era, state.changes);
      return server;
    },
    { transport: new LineTransport(process.stdin, process.stdout) },
  );
}

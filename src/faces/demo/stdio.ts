import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { LineTransport } from "../../services/serving/line-transport.js";
import { announceChanges } from "./announce.js";
import { createDemoServer } from "./server.js";
import type { DemoState } from "./state.js";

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

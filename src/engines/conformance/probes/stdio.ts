import { StdioTransport } from "../../../wire/transport/stdio.js";
import { within } from "../../../wire/transport/timers.js";
import { Breach } from "../expect.js";
import { barrier } from "../link/barrier.js";
import type { Probes } from "../probe.js";
import type { ServerUnderTest } from "../server-under-test.js";

const EXIT_MS = 10_000;

export const STDIO: Probes = { "stdio/exit-on-eof": expectExit, "stdio/exit-on-eof-early": expectExit };

async function expectExit(server: ServerUnderTest): Promise<void> {
  const client = await server.client();
  const { peer } = client;
  await barrier(client);
  if (peer.transport instanceof StdioTransport) peer.transport.endInput();
  const patienceMs = Math.min(EXIT_MS, server.settings.timeoutMs);
  const hasEnded = await within(patienceMs, peer.ending());
  await server.hangUp();
  if (hasEnded) return;
  const evidence = [
    { label: "sent", text: "the end of stdin" },
    { label: "arrived", text: `no exit within ${patienceMs} ms` },
  ];
  throw new Breach([{ message: "The process kept running after its stdin was closed.", evidence }]);
}

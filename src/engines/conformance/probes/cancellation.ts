import type { JsonObject } from "../../../base/json/value.js";
import { breach, expectAll, skip, unexpected } from "../expect.js";
import { INVENTED } from "../invented.js";
import { barrier } from "../link/barrier.js";
import type { Probes } from "../probe.js";
import type { ServerUnderTest } from "../server-under-test.js";

export const CANCELLATION: Probes = {
  async "cancellation/race-tolerated"(server) {
    const id = (await server.client()).newId();
    await server.ask(server.ordinaryMethod, undefined, { id });
    await expectIgnored(server, "A cancellation after the response", { requestId: id });
  },

  async "cancellation/invalid-ignored"(server) {
    await expectIgnored(server, "A cancellation of an unknown request", { requestId: INVENTED.name });
    // Otherwise the next request would be blamed for an exit that this one caused.
    if ((await server.client()).peer.ended) return;
    await expectIgnored(server, "A malformed cancellation", { requestId: { not: "an id" } });
  },
};

async function expectIgnored(server: ServerUnderTest, what: string, params: JsonObject): Promise<void> {
  if (server.isStateless && server.transport !== "stdio") skip("Here a client cancels by closing the stream.");
  const before = await server.ask(server.ordinaryMethod);
  const client = await server.client();
  const { strays } = client.peer;
  const known = strays.length;
  const sent = await client.notify("notifications/cancelled", params, what);
  server.latest = sent;
  // A server may decline a notification with an HTTP refusal, but must not fail on it.
  expectAll([(sent.status ?? 0) >= 500 && unexpected(sent, "it to be ignored")]);
  if (!(await barrier(client)).response) return;
  const after = await client.request(server.ordinaryMethod);
  if (before.result && after.error) breach(`${what} made the next request fail.`, sent, after);
  // Another rule already reports a server that answers every notification.
  const stray = known === 0 ? strays[0] : undefined;
  expectAll([stray && unexpected(sent.answeredBy(stray), "silence")]);
}

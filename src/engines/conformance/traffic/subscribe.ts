import type { JsonObject } from "../../../base/json/value.js";
import { LISTEN } from "../../../wire/protocol/methods.js";
import { within } from "../../../wire/transport/timers.js";
import { barrier } from "../link/barrier.js";
import type { ProbeClient } from "../link/probe-client.js";
import { FEATURES, type ServerUnderTest } from "../server-under-test.js";
import { tolerating } from "./browse.js";
import { keysOf, lists } from "./lists.js";

const ACKNOWLEDGMENT_MS = 3000;

/** Runs `work` while subscribed to what the server offers, using its era's mechanism. */
export async function whileSubscribed<T>(server: ServerUnderTest, work: () => Promise<T>): Promise<T> {
  const [uri] = server.declares("resources", "subscribe")
    ? keysOf("resources", (await lists(server)).resources.items)
    : [];
  if (!server.isStateless) {
    if (uri !== undefined) await tolerating(server.ask("resources/subscribe", { uri }));
    const result = await work();
    if (uri !== undefined) await tolerating(server.ask("resources/unsubscribe", { uri }));
    return result;
  }
  const wishes: JsonObject[] = FEATURES.filter((feature) => server.declares(feature, "listChanged")).map((feature) => ({
    [`${feature}ListChanged`]: true,
  }));
  if (uri !== undefined) wishes.push({ resourceSubscriptions: [uri] });
  // One subscription for each, so that a notification on the wrong one shows.
  const client = await server.client();
  const endings: (() => Promise<void>)[] = [];
  try {
    for (const wish of wishes) endings.push(await listen(server, client, wish));
    return await work();
  } finally {
    if (endings.length > 0) await barrier(client);
    for (const end of endings) await end();
  }
}

async function listen(
  server: ServerUnderTest,
  client: ProbeClient,
  notifications: JsonObject,
): Promise<() => Promise<void>> {
  const [id, listening] = [client.newId(), new AbortController()];
  let stopHearing = (): void => {};
  let hasHeard = false;
  const heard = new Promise<void>((resolve) => {
    stopHearing = client.peer.notifications.add(() => {
      hasHeard = true;
      resolve();
    });
  });
  const overrides = { id, signal: listening.signal, timeoutMs: Number.POSITIVE_INFINITY };
  const answered = client.request(LISTEN, { notifications }, overrides);
  await within(ACKNOWLEDGMENT_MS, Promise.race([heard, answered]));
  return async () => {
    stopHearing();
    listening.abort();
    const answer = await answered;
    const isOpen = answer.problem?.code === "cancelled";
    // The wire rules check a first message, and so cannot see that none came.
    if (isOpen && !hasHeard && !server.settings.signal?.aborted) {
      const message = "subscriptions/listen was never acknowledged, though later requests were answered.";
      const evidence = [...answer.evidence.slice(0, 1), { label: "arrived", text: "nothing" }];
      server.report("subscriptions/ack-first", { message, evidence });
    }
    if (isOpen && client.peer.transport.name === "stdio")
      await client.notify("notifications/cancelled", { requestId: id });
  };
}

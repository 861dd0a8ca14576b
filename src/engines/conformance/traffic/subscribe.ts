import type { JsonObject } from "../../../base/json/value.js";
import { LISTEN } from "../../../wire/protocol/methods.js";
import { within } from "../../../wire/transport/timers.js";
import { fence } from "../link/fence.js";
import type { Speaker } from "../link/speaker.js";
import { FEATURES, type Subject } from "../subject.js";
import { tolerating } from "./browse.js";
import { keysOf, lists } from "./lists.js";

const ACKNOWLEDGMENT_MS = 3000;

/** Does `work` while subscribed to what the server offers, in the way of its era. */
export async function whileSubscribed<T>(server: Subject, work: () => Promise<T>): Promise<T> {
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
  const speaker = await server.speaker();
  const endings: (() => Promise<void>)[] = [];
  try {
    for (const wish of wishes) endings.push(await listen(server, speaker, wish));
    return await work();
  } finally {
    if (endings.length > 0) await fence(speaker);
    for (const end of endings) await end();
  }
}

async function listen(server: Subject, speaker: Speaker, notifications: JsonObject): Promise<() => Promise<void>> {
  const [id, listening] = [speaker.newId(), new AbortController()];
  let stopHearing = (): void => {};
  let hasHeard = false;
  const heard = new Promise<void>((resolve) => {
    stopHearing = speaker.peer.notifications.add(() => {
      hasHeard = true;
      resolve();
    });
  });
  const twist = { id, signal: listening.signal, timeoutMs: Number.POSITIVE_INFINITY };
  const answered = speaker.request(LISTEN, { notifications }, twist);
  await within(ACKNOWLEDGMENT_MS, Promise.race([heard, answered]));
  return async () => {
    stopHearing();
    listening.abort();
    const answer = await answered;
    const isOpen = answer.problem?.code === "cancelled";
    // The wire rules judge a first message, and so cannot see that none came.
    if (isOpen && !hasHeard && !server.settings.signal?.aborted) {
      const message = "subscriptions/listen was never acknowledged, though later requests were answered.";
      const evidence = [...answer.evidence.slice(0, 1), { label: "arrived", text: "nothing" }];
      server.report("subscriptions/ack-first", { message, evidence });
    }
    if (isOpen && speaker.peer.transport.name === "stdio")
      await speaker.notify("notifications/cancelled", { requestId: id });
  };
}

import { type JsonObject, objectAt, valueAt } from "../../base/json/value.js";
import { Problem, type ProblemData, problemOf } from "../../base/report/problem.js";
import { META } from "../../wire/protocol/messages.js";
import { declares, LISTEN } from "../../wire/protocol/methods.js";
import { Call } from "./call.js";
import type { Session } from "./session.js";

export interface Interest {
  /** Changes to whichever lists the server declares `listChanged` for. */
  listChanges?: boolean;
  /** Updates of these resources. */
  resources?: string[];
}

export interface Subscription {
  /** What the server agreed to send, in the shape of a `subscriptions/listen` filter. */
  acknowledged: JsonObject;
  /** Resolves with the cause once the request that carries it is over. Absent where no request stays open. */
  ended?: Promise<ProblemData>;
  close(): Promise<void>;
}

/** Asks for change notifications in the way of the session's era. They arrive like any other notification. */
export async function subscribe(session: Session, { listChanges, resources = [] }: Interest): Promise<Subscription> {
  const capabilities = session.agreement.serverCapabilities;
  if (resources.length > 0 && !declares(capabilities, "resources", "subscribe")) {
    throw new Problem({
      code: "capability",
      message: "The server does not declare the capability resources.subscribe.",
    });
  }
  const filter: JsonObject = resources.length > 0 ? { resourceSubscriptions: resources } : {};
  for (const list of listChanges ? ["tools", "resources", "prompts"] : []) {
    if (declares(capabilities, list, "listChanged")) filter[`${list}ListChanged`] = true;
  }
  if (session.isStateless && Object.keys(filter).length > 0) return listen(session, filter);

  // Before 2026-07-28, list changes come unprompted.
  const forEach = async (method: string): Promise<void> => {
    for (const uri of resources) await session.during(method, {}, (call) => session.sendOnce(method, { uri }, call));
  };
  const restore = (): Promise<void> => forEach("resources/subscribe");
  for (const uri of resources) await session.ask("resources/subscribe", { uri });
  session.restorers.add(restore);
  return {
    acknowledged: filter,
    close: async () => {
      if (session.restorers.delete(restore)) await forEach("resources/unsubscribe");
    },
  };
}

async function listen(session: Session, filter: JsonObject): Promise<Subscription> {
  const call = new Call(LISTEN, session.settings, session.settings.signal);
  try {
    const opened = await session.withAccess(() => acknowledgment(session, filter, call), call);
    return { ...opened, close: async () => call.cancel() };
  } catch (error) {
    call.end();
    throw error;
  }
}

function acknowledgment(session: Session, filter: JsonObject, call: Call): Promise<Omit<Subscription, "close">> {
  const id = session.channel.nextId;
  let isAcknowledged = false;
  return new Promise((resolve, reject) => {
    const stopListening = session.notifications.add(({ method, params }) => {
      if (method !== "notifications/subscriptions/acknowledged") return;
      if (valueAt(params, "_meta", META.subscriptionId) !== id) return;
      // From here the request stays open for as long as the subscription lasts.
      call.stopClock();
      isAcknowledged = true;
      const finished: ProblemData = { code: "closed", message: `The server ended ${LISTEN}.` };
      resolve({
        acknowledged: objectAt(params, "notifications") ?? {},
        ended: request.then(() => finished, problemOf),
      });
    });
    const unacknowledged = new Problem({ code: "bad-response", message: `${LISTEN} ended with no acknowledgment.` });
    const request = session.sendOnce(LISTEN, { notifications: filter }, call);
    void request
      .then(() => reject(unacknowledged), reject)
      .finally(() => {
        stopListening();
        if (isAcknowledged) call.end();
      });
  });
}

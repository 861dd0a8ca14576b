import { setTimeout as sleep } from "node:timers/promises";
import { anyObject, integer, Shape, text } from "../../../base/files/shape/shape.js";
import { isSubset } from "../../../base/json/subset.js";
import { type Json, type JsonObject, valueAt } from "../../../base/json/value.js";
import { raiseHint } from "../../../base/report/advice.js";
import { isProblem, Problem } from "../../../base/report/problem.js";
import { closest, didYouMean } from "../../../base/text/suggest.js";
import { type Message, messagesIn, type ServerMessage } from "../../../wire/protocol/messages.js";
import { readFrame } from "../../../wire/trace/events.js";
import { type CheckResult, checkResult, kind, limitReached, type Observation, quote } from "./check.js";
import { type Bounds, bounds, describeBounds, isWithin, requireBounds } from "./keys.js";

export const NOTIFICATIONS = {
  progress: "notifications/progress",
  log: "notifications/message",
  toolsChanged: "notifications/tools/list_changed",
  resourcesChanged: "notifications/resources/list_changed",
  promptsChanged: "notifications/prompts/list_changed",
  resourceUpdated: "notifications/resources/updated",
};
const REQUESTS = { sampling: "sampling/createMessage", elicitation: "elicitation/create", roots: "roots/list" };

const ARRIVAL_MS = 1000;
const QUIET_MS = 200;
const POLL_MS = 5;

const params = anyObject.describe("Count only those whose params have at least this.").optional();

export const notification = kind(
  "The notifications that arrive during the act or just after it. By default there must be one or more.",
  {
    method: methodAmong(NOTIFICATIONS),
    params,
    ...bounds,
    within: integer(0).describe("How many milliseconds after the answer one may still arrive.").optional(),
  },
  (keys, at) => {
    const wanted = orAtLeastOne(keys);
    requireBounds(wanted, at);
    return async (seen) => {
      const found = (): Json[] => matching(seen.notifications, keys);
      const fewest = wanted.equals ?? wanted.min ?? 0;
      // Progress and logs precede the answer. A change may be announced after it, and on another stream.
      const mayTrail = keys.method !== NOTIFICATIONS.progress && keys.method !== NOTIFICATIONS.log;
      const deadline = performance.now() + (keys.within ?? ARRIVAL_MS);
      while (found().length < fewest && performance.now() < deadline) await sleep(POLL_MS);
      if ((wanted.equals ?? wanted.max) !== undefined) await sleep(keys.within ?? (mayTrail ? QUIET_MS : 0));
      return counted(seen, seen.notifications, keys, wanted);
    };
  },
);

export const serverRequest = kind(
  "What the server asked of the client during the act, in either era. By default there must be one or more.",
  { method: methodAmong(REQUESTS), params, ...bounds },
  (keys, at) => {
    const wanted = orAtLeastOne(keys);
    requireBounds(wanted, at);
    return (seen) => counted(seen, seen.requests, keys, wanted);
  },
);

export const cancelled = kind(
  "After the act's cancelAfter, the server still answers, and sends no more progress and no result for the call.",
  { within: integer(1).describe("How many milliseconds to watch for them. 500 by default.").optional() },
  ({ within = 500 }) =>
    async (seen) => {
      const { connection, failure, method, mark } = seen;
      if (failure?.code !== "cancelled") {
        const help = "Lower cancelAfter in the act, or make the call take longer.";
        return { passed: false, actual: false, message: "The call was answered before it could be cancelled.", help };
      }
      const request = messagesSince(seen, mark, "client").findLast(
        (sent) => sent.kind === "request" && sent.method === method,
      );
      if (request?.kind !== "request") {
        const message = "The call was cancelled before it was sent.";
        return { passed: false, actual: false, message, help: "Raise cancelAfter in the act." };
      }
      try {
        // Once this is answered, the server has read the cancellation, and what was in flight has arrived.
        await connection.ping();
      } catch (error) {
        if (!isProblem(error)) throw error;
        if (error.code !== "rpc-error")
          return { passed: false, actual: false, message: `After the cancellation: ${error.message}` };
      }
      const fence = connection.log.mark;
      await sleep(within);
      const late = messagesSince(seen, fence, "server").find((each) => isWorkOn(request, each));
      return checkResult(!late, !late, () => ({
        message: `The server continued after the cancellation: it sent ${late?.kind === "response" ? "the result" : "more progress"}.`,
      }));
    },
);

/** A short name or a full method. A likely typo of a known one is rejected, since `max: 0` of it could never fail. */
function methodAmong(known: Record<string, string>): Shape<string> {
  const names = Object.entries(known).flat();
  const method = text.map((name, at) => {
    if (Object.hasOwn(known, name)) return known[name] as string;
    const isCustom = name.includes("/") && closest(name, names) === undefined;
    return names.includes(name) || isCustom ? name : at.fail(`"method" cannot be "${name}".`, didYouMean(name, names));
  });
  return new Shape({ anyOf: [{ enum: names }, { type: "string", pattern: "/" }] }, (value, at) =>
    method.read(value, at),
  );
}

function orAtLeastOne({ equals, min, max }: Bounds): Bounds {
  return (equals ?? min ?? max) === undefined ? { min: 1 } : { equals, min, max };
}

type Filter = { method: string; params?: JsonObject };

function matching(messages: ServerMessage[], { method, params = {} }: Filter): Json[] {
  return messages.filter((each) => each.method === method && isSubset(params, each.params)).map((each) => each.params);
}

function counted(seen: Observation, messages: ServerMessage[], filter: Filter, wanted: Bounds): CheckResult {
  const found = matching(messages, filter);
  // No further message could undo a minimum that is met.
  const isSettled = (wanted.equals ?? wanted.max) === undefined && isWithin(found.length, wanted);
  const unknown = !isSettled && limitReached(seen, messages);
  if (unknown) return unknown;
  return checkResult(isWithin(found.length, wanted), found, () => {
    const what = filter.params ? `${filter.method} with ${quote(seen, filter.params)}` : filter.method;
    const others = matching(messages, { method: filter.method });
    const methods = [...new Set(messages.map(({ method }) => method))];
    const instead = others.length > found.length ? quote(seen, others) : methods.join(", ");
    return {
      message: `Expected ${describeBounds(wanted)} of ${what}, got ${found.length}.`,
      help: instead ? `The server sent ${instead}.` : undefined,
    };
  });
}

function messagesSince({ connection: { log } }: Observation, mark: number, from: "client" | "server"): Message[] {
  const entries = log.since(mark);
  if (entries.length < log.mark - mark) {
    const message = "This cannot be checked: the server sent more than the traffic log keeps.";
    throw new Problem({ code: "limit", message, help: raiseHint("logBytes") });
  }
  return entries.flatMap((entry) => {
    const value = entry.kind === "frame" && entry.from === from ? readFrame(entry, log.limits.nesting) : null;
    return value instanceof Error ? [] : messagesIn(value);
  });
}

/** An error is a fair way to acknowledge a cancellation. A result or more progress is not. */
function isWorkOn(request: Extract<Message, { kind: "request" }>, message: Message): boolean {
  if (message.kind === "response") return message.id === request.id && message.body.result !== undefined;
  const token = valueAt(request.params, "_meta", "progressToken");
  return message.method === NOTIFICATIONS.progress && message.params.progressToken === token;
}

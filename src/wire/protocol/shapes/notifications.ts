import { LOG_LEVELS, META } from "../messages.js";
import { meta } from "./common.js";
import {
  all,
  anything,
  flag,
  ifObject,
  isInteger,
  listOf,
  number,
  object,
  oneOf,
  required,
  type Shape,
  satisfying,
  since,
  text,
  under,
} from "./shape.js";

const logMessage = object({ level: required(oneOf(...LOG_LEVELS)), data: required(anything), logger: text });
const progress = object({ progress: required(number), total: number, message: since("2025-03-26", text) });

const filter = object({
  toolsListChanged: flag,
  resourcesListChanged: flag,
  promptsListChanged: flag,
  resourceSubscriptions: listOf(text),
});

/** The params of each notification. */
export const NOTIFICATIONS = new Map<string, Shape>([
  ["notifications/message", under("logging/message-shape", logMessage)],
  ["notifications/progress", under("progress/increasing", progress)],
  [
    "notifications/subscriptions/acknowledged",
    under("subscriptions/ack-first", object({ notifications: required(filter) })),
  ],
]);

const requestId = satisfying("a string or an integer", (value) => typeof value === "string" || isInteger(value));
const tag = object({ [META.subscriptionId]: { shape: requestId, rule: "subscriptions/id-tag" } });

export const anyParams = object({
  _meta: { shape: all(meta, ifObject(tag)), since: "2025-06-18", rule: "jsonrpc/meta-key-format" },
});

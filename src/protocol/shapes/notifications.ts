import { LOG_LEVELS } from "../messages.js";
import { meta } from "./common.js";
import { anything, flag, listOf, number, object, oneOf, required, type Shape, since, text, under } from "./shape.js";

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

export const anyParams = object({ _meta: { shape: meta, rule: "jsonrpc/meta-key-format" } });

import { STATELESS } from "../revisions.js";
import { inputRequests } from "./input-required.js";
import {
  all,
  anyObject,
  formatted,
  ifObject,
  integer,
  listOf,
  number,
  object,
  oneOf,
  required,
  type Shape,
  text,
} from "./shape.js";

export const TERMINAL_STATUSES: readonly unknown[] = ["completed", "failed", "cancelled"];

// The time zone is optional in ISO 8601, and RFC 3339 allows a space for the T.
const TIMESTAMP = /^\d{4}-\d\d-\d\d[T ]\d\d:\d\d(?::\d\d(?:[.,]\d+)?)?(?:Z|[+-]\d\d(?::?\d\d)?)?$/i;
const timestamp = formatted((value) => (TIMESTAMP.test(value) ? undefined : "is not an ISO 8601 timestamp"));
const timeToLive = required((value, walk) => value === null || number(value, walk));

export const task = object({
  taskId: required(text),
  status: required(oneOf("working", "input_required", "completed", "failed", "cancelled")),
  statusMessage: text,
  createdAt: required(timestamp),
  lastUpdatedAt: required(timestamp),
  ttl: { ...timeToLive, until: "2025-11-25" },
  pollInterval: { shape: number, until: "2025-11-25" },
  ttlMs: { ...timeToLive, since: STATELESS },
  pollIntervalMs: { shape: number, since: STATELESS },
});

export const taskList = object({ tasks: required(listOf(task)), nextCursor: text });

const DETAILS = new Map<unknown, Shape>([
  ["input_required", object({ inputRequests: required(inputRequests) })],
  ["completed", object({ result: required(anyObject) })],
  ["failed", object({ error: required(object({ code: required(integer), message: required(text) })) })],
]);

/** In the extension, a task that is polled carries what its status calls for. */
export const detailedTask = all(
  task,
  ifObject((value, walk) => DETAILS.get(value.status)?.(value, walk)),
);

export const completeResult = object({ resultType: oneOf("complete") });

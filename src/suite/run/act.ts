import type { CallOptions } from "../../client/call.js";
import type { Connection } from "../../client/connection.js";
import type { JsonObject } from "../../json/value.js";
import type { Act } from "../model.js";

export function perform(connection: Connection, act: Act, options: CallOptions): Promise<JsonObject> {
  if (act.isIdle) return Promise.resolve({});
  return act.cancelAfterMs === undefined ? send(connection, act, options) : sendAndCancel(connection, act, options);
}

/** `cancelAfterMs` counts from the request, so what a call needs beforehand is fetched first. */
async function sendAndCancel(
  connection: Connection,
  act: Act,
  { timeoutMs, signal }: CallOptions,
): Promise<JsonObject> {
  if (act.method === "tools/call") await connection.list("tools");
  const cancellation = new AbortController();
  const cancel = (): void => cancellation.abort();
  const timer = setTimeout(cancel, act.cancelAfterMs);
  signal?.addEventListener("abort", cancel);
  try {
    return await send(connection, act, { timeoutMs, signal: cancellation.signal });
  } finally {
    clearTimeout(timer);
    signal?.removeEventListener("abort", cancel);
  }
}

function send(connection: Connection, { method, params, isRaw }: Act, options: CallOptions): Promise<JsonObject> {
  if (isRaw) return connection.requestRaw(method, params, options);
  if (method === "ping") return connection.ping(options).then(() => ({}));
  return connection.request(method, params as JsonObject | undefined, options);
}

import type { Json, JsonObject } from "../../../base/json/value.js";
import type { CallOptions } from "../../../services/client/call.js";
import type { Connection } from "../../../services/client/connection.js";
import { pagesOf } from "../../../services/client/pages.js";
import { LISTS, type ListName, listReadBy } from "../../../wire/protocol/methods.js";
import type { Act } from "../model.js";

/** A list is read to its end, unless the act names a page or the test is about paging. */
export function perform(
  connection: Connection,
  act: Act,
  options: CallOptions,
  isOnePage = false,
): Promise<JsonObject> {
  const asksForWhole = act.params === undefined && !act.isRaw && act.cancelAfterMs === undefined && !isOnePage;
  const list = asksForWhole && listReadBy(act.method);
  if (list) return wholeList(connection, list, options);
  return act.cancelAfterMs === undefined ? send(connection, act, options) : sendAndCancel(connection, act, options);
}

/** The first page, with the entries of all pages in it. */
async function wholeList(connection: Connection, name: ListName, options: CallOptions): Promise<JsonObject> {
  const { method } = LISTS[name];
  const first = await connection.request(method, undefined, options);
  const { nextCursor, ...rest } = first;
  if (nextCursor === undefined || nextCursor === null) return first;
  const ask = async (params?: JsonObject): Promise<JsonObject> =>
    params ? connection.request(method, params, options) : first;
  const pages: Json[][] = [];
  for await (const page of pagesOf(name, ask, connection.log)) pages.push(page);
  return { ...rest, [name]: pages.flat() };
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
  return connection.request(method, params as JsonObject | undefined, { ...options, masksMarked: true });
}

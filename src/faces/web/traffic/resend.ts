import { toPointer } from "../../../base/json/steps.js";
import { isObject, type Json, mapChildren, type Steps, textAt, valueAt } from "../../../base/json/value.js";
import { usageProblem } from "../../../base/report/problem.js";
import { MASK, type Redactor } from "../../../base/secrets/redact.js";
import type { Connection } from "../../../services/client/connection.js";
import { META } from "../../../wire/protocol/messages.js";
import { WORK_METHODS } from "../../../wire/protocol/methods.js";
import { bodyOf } from "./detail.js";
import type { Row, RowStore } from "./row-store.js";

/** A request without what the connection adds to each. */
export interface Draft {
  method: string;
  params?: Json;
}

const ADDED_BY_CONNECTION = new Set<string>([
  META.protocolVersion,
  META.clientInfo,
  META.clientCapabilities,
  META.logLevel,
  "progressToken",
]);

/** The client's request in a row, not masked. */
export function draftOf(rowStore: RowStore, { summary, opening }: Row): Draft {
  const body =
    summary.kind === "request" && summary.from === "client" && opening ? bodyOf(rowStore, opening) : undefined;
  const [method, params] = [textAt(body, "method"), valueAt(body, "params")];
  if (method === undefined) throw usageProblem("That row holds no request of the client's.");
  if (!isObject(params) || !isObject(params._meta)) return { method, params };
  const { _meta, ...rest } = params;
  const own = Object.entries(_meta).filter(([key]) => !ADDED_BY_CONNECTION.has(key));
  return { method, params: own.length > 0 ? { ...rest, _meta: Object.fromEntries(own) } : rest };
}

/**
 * Restores each masked value that was left unedited. `masks` are the paths that still hold a mask: it was moved or
 * changed, or the original is from a trace and is itself masked.
 */
export function unmask(
  edited: Json,
  original: Json | undefined,
  redactor: Redactor,
): { params: Json; masks: string[] } {
  const masks: string[] = [];
  const restore = (value: Json, real: Json | undefined, shown: Json | undefined, steps: Steps): Json => {
    if (typeof value === "string") {
      const restored = value === shown && typeof real === "string" ? real : value;
      if (restored.includes(MASK)) masks.push(toPointer(steps));
      return restored;
    }
    for (const key of isObject(value) ? Object.keys(value) : [])
      if (key.includes(MASK)) masks.push(toPointer([...steps, key]));
    // In a list that has grown or shrunk, a mask may now stand where another secret was.
    const isShifted = Array.isArray(value) && Array.isArray(shown) && value.length !== shown.length;
    return mapChildren(value, (child, step) =>
      restore(child, isShifted ? undefined : valueAt(real, step), valueAt(shown, step), [...steps, step]),
    );
  };
  return { params: restore(edited, original, redactor.json(original ?? null), []), masks };
}

/** A call handles progress and the server's questions, as it does from its form. Anything else is sent as it is. */
export function send(connection: Connection, { method, params }: Draft, signal: AbortSignal): Promise<unknown> {
  return WORK_METHODS.has(method) && isObject(params)
    ? connection.request(method, params, { signal })
    : connection.requestRaw(method, params, { signal });
}

import { stringifyJson } from "../../base/json/codec.js";
import { sortKeys } from "../../base/json/sort.js";
import { type Json, type JsonObject, type Steps, textAt, valueAt } from "../../base/json/value.js";
import type { Target } from "../../wire/target/target.js";

/** One request of a recorded client, with all that the server did because of it. */
export interface RecordedCall {
  /** In the trace. */
  line: number;
  target: Target;
  method: string;
  params: JsonObject;
  isStateless: boolean;
  /** The response's `result` or `error`, under that key. */
  outcome?: JsonObject;
  outcomeDelayMs: number;
  durationMs: number;
  isCancelled?: boolean;
  /** What the server sent before the response, and from then until the client's next request. */
  during: RecordedMessage[];
  after: RecordedMessage[];
}

/** A notification or a request from the server. */
export interface RecordedMessage {
  method: string;
  params: JsonObject;
  /** Since the call's previous message. */
  delayMs: number;
  isRequest: boolean;
  /** The client's `result` or `error`, and whether that came before the call ended. */
  answer?: JsonObject;
  isAwaited?: boolean;
  /** The `subscriptions/listen` that it was sent for. */
  subscription?: RecordedCall;
  /** Set if other calls were in flight, and it may belong to one of those. */
  isGuess?: boolean;
}

/** A value that a request is known to have taken from an earlier result. */
export interface Reuse {
  /** That of the earlier request. */
  line: number;
  steps: Steps;
  value: Json;
  /** The argument that it became, if it is all of it. */
  key?: string;
}

/** A request's params, without the parts that differ between clients or runs. */
export function normalizedParams(method: string, { _meta, ...params }: JsonObject): JsonObject {
  if (method === "initialize") return {};
  // The lifetime that is asked for does not change the work.
  if (params.task !== undefined) params.task = {};
  if (method === "tools/call" || method === "prompts/get") params.arguments ??= {};
  return params;
}

export function keyOfRequest(method: string, essence: Json, isStateless: boolean): string {
  return stringifyJson([isStateless, method, sortKeys(essence)]);
}

/** The tool, prompt or resource that a request is for, or the empty text. */
export function subjectOf(params: JsonObject): string {
  return textAt(params, "name") ?? textAt(params, "uri") ?? "";
}

export function progressTokenIn(params: JsonObject): Json | undefined {
  return valueAt(params, "_meta", "progressToken");
}

import type { ReactNode } from "react";
import type { JsonObject } from "../../../../src/json/value.js";

/** A request that has been answered. */
export interface AnsweredCall {
  serverId: string;
  method: string;
  params?: JsonObject;
  /** One of these two, as it arrived. `error` is a JSON-RPC error. */
  result?: JsonObject;
  error?: JsonObject;
}

/** "Save as test" and "Copy as command", for a toolbar. */
export function ResultActions(_: { call: AnsweredCall }): ReactNode {
  return null;
}

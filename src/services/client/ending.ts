import type { JsonObject } from "../../base/json/value.js";
import type { Problem } from "../../base/report/problem.js";
import { textsOf } from "../../wire/protocol/content.js";
import { ERROR_CODES } from "../../wire/protocol/messages.js";
import { HttpFailure, rpcErrorOf } from "./answers.js";

/** How a server answered a tool call. */
export type Ending =
  | "success"
  /** A result with `isError`. */
  | "tool-error"
  /** The JSON-RPC error -32603, or HTTP 500. */
  | "internal-error"
  /** Any other JSON-RPC error, or an HTTP status that refuses the body. */
  | "rejection";

const REFUSING_STATUSES = [400, 413, 422, 431];

/** Undefined if there was no answer to judge, as after a timeout or a crash. */
export function endingOf({ result, failure }: { result?: JsonObject; failure?: Problem }): Ending | undefined {
  if (result) return result.isError === true ? "tool-error" : "success";
  const error = rpcErrorOf(failure);
  const status = failure instanceof HttpFailure ? failure.status : undefined;
  if (error?.code === ERROR_CODES.internal || status === 500) return "internal-error";
  return (status === undefined ? error : REFUSING_STATUSES.includes(status)) ? "rejection" : undefined;
}

/** The start of what a failed tool says. */
export function errorText(result: JsonObject): string {
  return textsOf(result).join("\n").slice(0, 10_000);
}

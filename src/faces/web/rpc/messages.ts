import { holdsExactNumber, parseJsonAsTyped, stringifyJson } from "../../../base/json/codec.js";
import type { ProblemData } from "../../../base/report/problem.js";

// The app imports this file too. These messages pass between one build's two halves, and are no public interface.

export const SOCKET_PATH = "/socket";
/** A browser cannot set headers on a socket, so the token travels as a second subprotocol after this one. */
export const SUBPROTOCOL = "mcpwb";
export const CLOSED_FOR_TOKEN = 4401;

export type FromApp = { id: number; call: string; input?: unknown } | { id: number; cancel: true };

/** Any number of events, then one result or problem. */
export type ToApp =
  | { id: number; kind: "event"; value: unknown }
  | { id: number; kind: "result"; value?: unknown }
  | { id: number; kind: "problem"; value: ProblemData };

/** Prefixes a message whose numbers must keep their spelling. Other messages skip that slower parsing. */
const SPELLED = '{"isSpelled":true,';
// What a server sent has already been checked against the user's limit.
const ANY_NESTING = Number.POSITIVE_INFINITY;

/** A message as JSON text, from which `decode` gives back every number as it was: `1.0` and 64-bit integers too. */
export function encode(message: FromApp | ToApp): string {
  return holdsExactNumber(message) ? SPELLED + stringifyJson(message).slice(1) : JSON.stringify(message);
}

export function decode(text: string): unknown {
  return text.startsWith(SPELLED) ? parseJsonAsTyped(text, ANY_NESTING) : JSON.parse(text);
}

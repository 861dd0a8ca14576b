import type { ProblemData } from "../../report/problem.js";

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

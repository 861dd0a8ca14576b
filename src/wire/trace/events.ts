import { parseJson } from "../../base/json/codec.js";
import type { Json } from "../../base/json/value.js";
import type { Target } from "../target/target.js";

/** One stdout line, HTTP body or SSE `data`, exactly as it was on the wire. It need not be JSON. */
export interface Frame {
  kind: "frame";
  from: "client" | "server";
  text: string;
  /** Set if the bytes were not UTF-8, so that `text` has replacement characters. */
  invalidUtf8?: true;
  /** Set if `text` is only the start of a frame, whose rest was too long to keep or never came. */
  cut?: true;
  /** Set on a last line of stdin or stdout that no newline ended. */
  unterminated?: true;
  /** The HTTP request that carried it, or whose response did. */
  exchange?: number;
  eventId?: string;
  /** Kept by `readFrame`. */
  parsed?: Json | Error;
}

/** Names and values in the order and spelling of the wire, repeats included. */
export type HeaderList = [string, string][];

/** One request of a sign-in, or the visit to its page. Its secrets are masked before it is logged. */
export interface OAuthExchange {
  kind: "oauth";
  step: string;
  method: string;
  url: string;
  headers: HeaderList;
  body?: Json;
  status?: number;
  response?: Json;
  error?: string;
}

export type TrafficEvent =
  | Frame
  | OAuthExchange
  | { kind: "open"; target: Target; pid?: number }
  | { kind: "stderr"; text: string }
  | { kind: "exit"; code: number | null; signal: string | null }
  | { kind: "http-request"; exchange: number; method: string; url: string; headers: HeaderList }
  | { kind: "http-response"; exchange: number; status: number; headers: HeaderList }
  | { kind: "http-end"; exchange: number; error?: string }
  /** What a stream holds besides messages: comments, priming and named events, and an event that was cut off. */
  | { kind: "sse"; exchange: number; text: string };

/** Begins the `error` of an `http-end` whose body could not be read for this reason. */
export const BODY_MISMATCH = "The body of a response disagrees with its headers: ";

export interface Stamp {
  /** Counts up within one connection. */
  seq: number;
  /** On the clock of `performance.now()`. */
  at: number;
  /** Its line, if it was read from a trace file. */
  line?: number;
}

export type TrafficEntry = TrafficEvent & Stamp;

/** An entry as a trace file holds it. Its `at` counts from the header's `startedAt`. */
export type TraceEvent = TrafficEntry & { connection: number };

/** The frame's JSON or the reason why it has none. It is parsed once, however many readers it has. */
export function readFrame(frame: Frame, maxNesting: number): Json | Error {
  if (frame.parsed === undefined) frame.parsed = frame.cut ? CUT : parse(frame.text, maxNesting);
  return frame.parsed;
}

// Shared, because a server can print a million log lines and an error is slow to make.
const NOT_JSON = new SyntaxError("it is not a JSON object");
const CUT = new SyntaxError("only its start was kept");

function parse(text: string, maxNesting: number): Json | Error {
  if (!/^\s*(?:\{|\[\s*[{\]])/.test(text)) return NOT_JSON;
  try {
    return parseJson(text, maxNesting);
  } catch (error) {
    return error as Error;
  }
}

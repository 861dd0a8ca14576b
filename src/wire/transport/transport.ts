import { isUtf8 } from "node:buffer";
import type { Json } from "../../base/json/value.js";
import { raiseHint } from "../../base/report/advice.js";
import { type Evidence, Problem } from "../../base/report/problem.js";
import type { TransportName } from "../target/target.js";
import type { Frame } from "../trace/events.js";
import type { TrafficLog } from "../trace/traffic-log.js";

const KEPT_OF_CUT_FRAME = 10_000;

export interface Receiver {
  /** A frame from the server. It is already in the traffic log. */
  frame(frame: Frame): void;
  /** The connection is gone, and not because we closed it. */
  closed(problem: Problem): void;
}

/** The wait for an HTTP server that we start to listen. */
export interface Startup {
  startupTimeoutMs?: number;
  signal?: AbortSignal;
}

/** All but the first three matter only over HTTP. */
export interface SendOptions {
  /** What the frame's text parses to, if the sender knows. */
  parsed?: Json;
  /** Other requests are in flight, so more may follow in this turn of the event loop. */
  isOneOfMany?: boolean;
  /** It answers the server, so on stdio the send completes only when the pipe has accepted it. */
  isAnswer?: boolean;
  headers?: Record<string, string>;
  /** Closes the response. */
  signal?: AbortSignal;
  /** While this is true, a stream that breaks is resumed from its last event id. */
  resumeWhile?: () => boolean;
  /** Sending it twice does no harm, so it may be retried when a kept-alive socket turns out to be dead. */
  repeatable?: boolean;
  /** It belongs to no session: it carries no session id, and one in its response is ignored. */
  isStateless?: boolean;
  /** Called when the server accepts it with an event stream, which may never end. */
  onStream?: () => void;
}

/** How one HTTP exchange ended. The transport does not judge it. */
export interface HttpOutcome {
  method: string;
  url: string;
  status: number;
  statusText: string;
  headers: Record<string, string | string[] | undefined>;
  /** The body, unless it was a stream or empty. With an error status it is not passed to the receiver. */
  body?: Frame;
  /** Whether the request carried a session id. */
  inSession?: boolean;
  /** The URL first asked for, if redirects led elsewhere. */
  redirectedFrom?: string;
  stream?: StreamEnd;
}

export interface StreamEnd {
  events: number;
  lastEventId?: string;
  retryMs?: number;
  /** Why it stopped, if it did not end cleanly. */
  error?: string;
  /** An event that the end cut off. */
  unfinished?: string;
}

/** Carries bytes. It validates nothing that it sends, and logs everything. */
export interface Transport {
  readonly name: TransportName;
  /** Over HTTP, resolves when the response has ended; an outcome means that the answer can no longer come. */
  send(frame: string | Uint8Array, options?: SendOptions): Promise<HttpOutcome | undefined>;
  /** Opens the stream on which a server sends what answers no request, if that takes a step of its own. */
  listen?(headers: Record<string, string>): Promise<void>;
  /** Forgets the session id, so that the next request opens a new session. */
  dropSession?(): void;
  /** Output that has not reached the log or the receiver because its line has not ended. */
  unfinishedOutput?(): Evidence[];
  /** With `isIdle`, a process that lingers is waited for only briefly. */
  close(headers?: Record<string, string>, isIdle?: boolean): Promise<void>;
}

export function toFrame(from: Frame["from"], content: string | Uint8Array, exchange?: number): Frame {
  if (typeof content === "string") return { kind: "frame", from, text: content, exchange };
  const text = (Buffer.isBuffer(content) ? content : Buffer.from(content)).toString();
  const frame: Frame = { kind: "frame", from, text, exchange };
  if (text.includes("\ufffd") && !isUtf8(content)) frame.invalidUtf8 = true;
  return frame;
}

/** Replaces, in the log, a frame that is too long to keep or whose end never came. */
export function cutFrame(from: Frame["from"], start: Buffer, log: TrafficLog, exchange?: number): Frame {
  const text = log.excerpt(start.toString("utf8", 0, 2 * KEPT_OF_CUT_FRAME), KEPT_OF_CUT_FRAME);
  return { kind: "frame", from, text, exchange, cut: true };
}

export function frameTooLarge(what: string, frameBytes: number): Problem {
  return new Problem({
    code: "limit",
    message: `The server sent ${what} of more than ${frameBytes} bytes.`,
    help: raiseHint("frameBytes"),
  });
}

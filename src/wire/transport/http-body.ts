import { isProblem, messageOf } from "../../base/report/problem.js";
import { type Frame, readFrame } from "../trace/events.js";
import type { TrafficLog } from "../trace/traffic-log.js";
import { BodyMismatch, lengthMismatch, packedMismatch } from "./body-mismatch.js";
import { Unpacker } from "./content-coding.js";
import type { HttpResponse } from "./http-client.js";
import { NetworkProblem } from "./network-problem.js";
import { type SseEvent, SseParser } from "./sse-parser.js";
import { cutFrame, frameTooLarge, type HttpOutcome, type StreamEnd, toFrame } from "./transport.js";

const MOST_WAITING_BYTES = 1024 * 1024;

export interface BodyReader {
  frame(frame: Frame): void;
  /** An event with a name other than `message`. */
  namedEvent?(name: string, data: string): void;
}

export function isSuccess(status: number | undefined): boolean {
  return status !== undefined && status >= 200 && status < 300;
}

export function isEventStream({ message }: Pick<HttpResponse, "message">): boolean {
  return message.headers["content-type"]?.split(";")[0]?.trim().toLowerCase() === "text/event-stream";
}

/** Reads a response to its end into the log. Frames go on to the reader unless the status is an error. */
export async function readResponse(response: HttpResponse, log: TrafficLog, reader: BodyReader): Promise<HttpOutcome> {
  const { exchange, method, url, message } = response;
  const { statusCode: status = 0, statusMessage: statusText = "", headers } = message;
  const outcome: HttpOutcome = { method, url: url.href, status, statusText, headers };
  if (response.redirectedFrom) outcome.redirectedFrom = response.redirectedFrom.href;
  const keep = (frame: Frame): void => {
    outcome.body = frame;
  };
  try {
    if (isEventStream(response)) {
      outcome.stream = await readStream(response, log, isSuccess(status) ? reader : { frame: keep });
    } else {
      const body = await readWhole(response, log).catch((error: unknown) =>
        // An error's status says more than its body.
        error instanceof BodyMismatch && !isSuccess(status) ? undefined : Promise.reject(error),
      );
      if (body) keep(body);
      if (outcome.body && isSuccess(status)) reader.frame(outcome.body);
    }
    log.add({ kind: "http-end", exchange, error: outcome.stream?.error });
    return outcome;
  } catch (error) {
    log.add({ kind: "http-end", exchange, error: messageOf(error) });
    throw isProblem(error) ? error : new NetworkProblem(url, error);
  }
}

/** Passes on the unpacked body until it ends or the connection is cut. Resolves with the bytes that came. */
function readChunks(message: HttpResponse["message"], onData: (chunk: Buffer) => void): Promise<number> {
  let [received, hasBegun] = [0, false];
  const pass = (chunk: Buffer): void => {
    const mismatch = !hasBegun && packedMismatch(chunk, message.headers);
    if (mismatch) throw mismatch;
    hasBegun = true;
    onData(chunk);
  };
  const unpacker = Unpacker.for(message.headers, pass);
  // Not `for await`, which drops what is still buffered when the connection is cut.
  return new Promise((resolve, reject) => {
    let waiting = 0;
    const fail = (error: unknown): void => {
      reject(error);
      message.destroy();
    };
    message.on("data", (chunk: Buffer) => {
      received += chunk.length;
      try {
        if (!unpacker) return pass(chunk);
        waiting += chunk.length;
        if (waiting > MOST_WAITING_BYTES) message.pause();
        unpacker.push(chunk).then(() => {
          waiting -= chunk.length;
          if (waiting === 0) message.resume();
        }, fail);
      } catch (error) {
        fail(error);
      }
    });
    const end = (): void => (unpacker ? void unpacker.end().then(() => resolve(received), fail) : resolve(received));
    if (message.closed) end();
    else message.on("error", () => {}).on("close", end);
  });
}

async function readWhole({ message, exchange }: HttpResponse, log: TrafficLog): Promise<Frame | undefined> {
  const { frameBytes, nesting } = log.limits;
  const { headers, socket } = message;
  const chunks: Buffer[] = [];
  let size = 0;
  const received = await readChunks(message, (chunk) => {
    size += chunk.length;
    if (size > frameBytes) throw frameTooLarge("a response", frameBytes);
    chunks.push(chunk);
  });
  const bytes = Buffer.concat(chunks);
  const frame = toFrame("server", bytes, exchange);
  const isWanting = !message.complete && headers["content-length"] !== undefined;
  // A message that is whole shows that the header is at fault, and not the connection.
  if (isWanting && !(readFrame(frame, nesting) instanceof Error) && received > 0)
    throw new BodyMismatch("Content-Length promises more bytes than its whole JSON has");
  if (!message.complete) throw socket?.errored ?? message.errored;
  const mismatch = isSuccess(message.statusCode) && lengthMismatch(frame, headers, nesting);
  if (!mismatch) return size > 0 ? log.add(frame) : undefined;
  const { text } = log.add(cutFrame("server", bytes, log, exchange));
  mismatch.data.evidence = [{ label: `body (${received} bytes)`, text: log.excerpt(text) }];
  throw mismatch;
}

async function readStream(
  { message, exchange }: HttpResponse,
  log: TrafficLog,
  reader: BodyReader,
): Promise<StreamEnd> {
  const end: StreamEnd = { events: 0 };
  const { socket } = message;
  const parser = new SseParser(log.limits.frameBytes, (event) => {
    end.lastEventId = event.id ?? end.lastEventId;
    end.retryMs = event.retryMs ?? end.retryMs;
    const frame = logEvent(event, exchange, log);
    if (event.name !== undefined) reader.namedEvent?.(event.name, event.data.toString());
    if (!frame) return;
    end.events++;
    reader.frame(frame);
  });
  await readChunks(message, (chunk) => parser.push(chunk));
  const isOurDoing = socket?.errored?.name === "AbortError";
  if (!message.complete) end.error = isOurDoing ? "the client hung up" : "the connection was cut";
  end.unfinished = parser.unfinished || undefined;
  if (end.unfinished) log.add({ kind: "sse", exchange, text: end.unfinished });
  return end;
}

/** Returns the event's frame, if it carries a message. */
export function logEvent(event: SseEvent, exchange: number, log: TrafficLog): Frame | undefined {
  const { name, id, retryMs, data, otherLines } = event;
  const isMessage = name === undefined && data.length > 0;
  if (!isMessage || retryMs !== undefined) {
    const lines = isMessage || data.length === 0 ? otherLines : [...otherLines, `data: ${data}`];
    log.add({ kind: "sse", exchange, text: lines.join("\n") });
  }
  return isMessage ? log.add({ ...toFrame("server", data, exchange), eventId: id }) : undefined;
}

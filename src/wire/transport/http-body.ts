import { isProblem, messageOf } from "../../base/report/problem.js";
import type { Frame } from "../trace/events.js";
import type { TrafficLog } from "../trace/traffic-log.js";
import type { HttpResponse } from "./http-client.js";
import { NetworkProblem } from "./network-problem.js";
import { type SseEvent, SseParser } from "./sse-parser.js";
import { frameTooLarge, type HttpOutcome, type StreamEnd, toFrame } from "./transport.js";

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
      const bytes = await readWhole(response, log.limits.frameBytes);
      if (bytes.length > 0) keep(log.add(toFrame("server", bytes, exchange)));
      if (outcome.body && isSuccess(status)) reader.frame(outcome.body);
    }
    log.add({ kind: "http-end", exchange, error: outcome.stream?.error });
    return outcome;
  } catch (error) {
    log.add({ kind: "http-end", exchange, error: messageOf(error) });
    throw isProblem(error) ? error : new NetworkProblem(url, error);
  }
}

async function readWhole({ message }: HttpResponse, maxBytes: number): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of message as AsyncIterable<Buffer>) {
    size += chunk.length;
    if (size > maxBytes) throw frameTooLarge("a response", maxBytes);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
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
  // Not `for await`, which drops what is still buffered when the connection is cut.
  await new Promise<void>((resolve, reject) => {
    message.on("data", (chunk: Buffer) => {
      try {
        parser.push(chunk);
      } catch (error) {
        reject(error);
        message.destroy();
      }
    });
    message.on("error", () => {}).on("close", resolve);
  });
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

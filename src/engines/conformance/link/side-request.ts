import { tryParseJson } from "../../../base/json/codec.js";
import { objectAt } from "../../../base/json/value.js";
import { isProblem } from "../../../base/report/problem.js";
import { launchOf } from "../../../wire/target/launch-of.js";
import type { HttpTarget } from "../../../wire/target/target.js";
import type { Frame } from "../../../wire/trace/events.js";
import { isEventStream, readResponse } from "../../../wire/transport/http-body.js";
import { HttpClient, type HttpRequest } from "../../../wire/transport/http-client.js";
import { useServer } from "../../../wire/transport/started/use-server.js";
import { LONGEST_TIMER_MS } from "../../../wire/transport/timers.js";
import { Answer, type Arrival } from "./answer.js";
import { newLog, type Settings } from "./settings.js";

export interface SideRequest extends Pick<HttpRequest, "method" | "headers"> {
  what: string;
  body?: string;
  /** Gets the messages of an event stream, until `signal` fires. Without it, a stream is closed unread. */
  onFrame?(frame: Frame): void;
  signal?: AbortSignal;
}

/** One HTTP request outside any session, which the wire rules do not see. */
export async function sideRequest(target: HttpTarget, settings: Settings, request: SideRequest): Promise<Answer> {
  const { what, method, headers = {}, body, onFrame } = request;
  const log = newLog(settings);
  // An earlier probe may have brought it down.
  const used = launchOf(target) && (await useServer(target, log, settings));
  const arrival: Arrival = {};
  log.listen((entry) => {
    if (entry.kind === "http-response") arrival.http = entry;
  });
  const signals = [
    request.signal,
    settings.signal,
    AbortSignal.timeout(Math.min(settings.timeoutMs, LONGEST_TIMER_MS)),
  ];
  const signal = AbortSignal.any(signals.filter((each) => each !== undefined));
  const client = new HttpClient(target, log);
  try {
    const cookie = settings.sessionCookies.get(headers["Mcp-Session-Id"] ?? "");
    const all = cookie ? { ...headers, Cookie: cookie } : headers;
    const response = await client.send({ method, url: new URL(target.url), headers: all, body, signal });
    if (onFrame || !isEventStream(response)) {
      arrival.body = (await readResponse(response, log, { frame: (frame) => onFrame?.(frame) })).body?.text;
      const json = tryParseJson(arrival.body ?? "");
      if (objectAt(json)?.jsonrpc !== undefined) arrival.response = objectAt(json);
    } else {
      response.message.destroy();
    }
  } catch (error) {
    if (!isProblem(error)) throw error;
    arrival.problem = error;
  } finally {
    await client.close();
    await used?.release();
  }
  const shown = Object.entries(headers).filter(([name]) => !["Accept", "Content-Type"].includes(name));
  const lines = [`${method} ${target.url}`, ...shown.map(([name, value]) => `${name}: ${value}`)];
  return new Answer(what, { lines, body }, arrival, log);
}

export const POST_HEADERS = { "Content-Type": "application/json", Accept: "application/json, text/event-stream" };

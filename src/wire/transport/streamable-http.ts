import { setTimeout as sleep } from "node:timers/promises";
import { type HttpTarget, loggedTarget } from "../target/target.js";
import type { TrafficLog } from "../trace/traffic-log.js";
import { isEventStream, isSuccess, readResponse } from "./http-body.js";
import { HttpClient, type HttpRequest, type HttpResponse } from "./http-client.js";
import { LONGEST_TIMER_MS } from "./timers.js";
import type { HttpOutcome, Receiver, SendOptions, Transport } from "./transport.js";

const RETRY_MS = 250;
// Some servers send no headers until they have an event, so the wait for the GET stream has to be short.
const LISTEN_WAIT_MS = 250;
const GOODBYE_MS = 1000;

interface ExchangeOptions {
  onHeaders?: (response: HttpResponse) => void;
  isStateless?: boolean;
}

export class StreamableHttpTransport implements Transport {
  readonly name = "streamable-http";
  readonly #url: URL;
  readonly #http: HttpClient;
  readonly #closing = new AbortController();
  #listening: AbortController | undefined;
  #session: HttpRequest["bound"];

  constructor(
    target: HttpTarget,
    private readonly log: TrafficLog,
    private readonly receiver: Receiver,
  ) {
    this.#url = new URL(target.url);
    this.#http = new HttpClient(target, log);
    log.add({ kind: "open", target: loggedTarget(target, this.name) });
  }

  async send(body: string | Uint8Array, options: SendOptions = {}): Promise<HttpOutcome> {
    const accepted = { "Content-Type": "application/json", Accept: "application/json, text/event-stream" };
    const { signal, repeatable, isStateless, onStream } = options;
    const headers = { ...accepted, ...options.headers };
    const onHeaders = (response: HttpResponse): void => {
      if (isSuccess(response.message.statusCode) && isEventStream(response)) onStream?.();
    };
    const request: HttpRequest = { method: "POST", url: this.#url, headers, body, signal, repeatable };
    const outcome = await this.#exchange(request, { onHeaders, isStateless });
    return outcome.stream?.lastEventId ? this.#resume(outcome, options) : outcome;
  }

  listen(headers: Record<string, string>): Promise<void> {
    this.#listening = new AbortController();
    const options = { headers, signal: this.#listening.signal, resumeWhile: () => true };
    return new Promise((resolve) => {
      const timer = setTimeout(resolve, LISTEN_WAIT_MS);
      const opened = (): void => resolve(clearTimeout(timer));
      // The stream is optional: whatever becomes of it is in the log, and fails no request.
      this.#exchange(this.#get(options), { onHeaders: opened })
        .then((outcome) => this.#resume(outcome, options))
        .catch(opened);
    });
  }

  dropSession(): void {
    this.#listening?.abort();
    this.#session = undefined;
  }

  async close(headers?: Record<string, string>): Promise<void> {
    this.#closing.abort();
    if (this.#session) {
      const signal = AbortSignal.timeout(GOODBYE_MS);
      await this.#exchange({ method: "DELETE", url: this.#url, headers, signal }).catch(() => {});
    }
    this.dropSession();
    await this.#http.close();
  }

  async #exchange(request: HttpRequest, { onHeaders, isStateless }: ExchangeOptions = {}): Promise<HttpOutcome> {
    const bound = isStateless ? undefined : this.#session;
    const response = await this.#http.send({ ...request, bound });
    const { statusCode, headers } = response.message;
    const sessionId = headers["mcp-session-id"];
    if (!bound && !isStateless && typeof sessionId === "string" && sessionId !== "" && isSuccess(statusCode)) {
      this.#session = { origin: response.url.origin, headers: { "Mcp-Session-Id": sessionId } };
    }
    onHeaders?.(response);
    return { ...(await readResponse(response, this.log, this.receiver)), inSession: bound !== undefined };
  }

  #get({ headers, signal }: SendOptions, lastEventId?: string): HttpRequest {
    // An event id travels as UTF-8, and Node writes a header's characters as single bytes.
    const place = lastEventId && { "Last-Event-ID": Buffer.from(lastEventId).toString("latin1") };
    const all = { Accept: "text/event-stream", ...headers, ...place };
    return { method: "GET", url: this.#url, headers: all, signal };
  }

  /** Reopens a stream for as long as it is wanted and the attempts bring something new. */
  async #resume(first: HttpOutcome, options: SendOptions): Promise<HttpOutcome> {
    let outcome = first;
    let { lastEventId, retryMs = RETRY_MS } = first.stream ?? {};
    const isWanted = (): boolean =>
      !this.#closing.signal.aborted && !options.signal?.aborted && options.resumeWhile?.() === true;
    for (let fruitless = 0; outcome.stream && fruitless < this.log.limits.resumes && isWanted(); ) {
      await sleep(Math.min(retryMs, LONGEST_TIMER_MS), undefined, { ref: false });
      if (!isWanted()) break;
      outcome = await this.#exchange(this.#get(options, lastEventId));
      const { events = 0, lastEventId: newId = lastEventId } = outcome.stream ?? {};
      fruitless = events > 0 || newId !== lastEventId ? 0 : fruitless + 1;
      lastEventId = newId;
      retryMs = outcome.stream?.retryMs ?? retryMs;
    }
    return outcome;
  }
}

import { tryParseJson } from "../../base/json/codec.js";
import { type Evidence, isProblem, Problem } from "../../base/report/problem.js";
import { messagesIn } from "../protocol/messages.js";
import { type HttpTarget, loggedTarget } from "../target/target.js";
import type { TrafficLog } from "../trace/traffic-log.js";
import { isSuccess, readResponse } from "./http-body.js";
import { HttpClient } from "./http-client.js";
import { httpProblem } from "./http-problem.js";
import { supplierHelp } from "./network-problem.js";
import type { HttpOutcome, Receiver, SendOptions, Transport } from "./transport.js";

const NOT_SSE = "If the server speaks Streamable HTTP, as most do, use the transport streamable-http in place of sse.";

/** The HTTP+SSE transport of 2024-11-05: answers come on one GET stream, whose first event says where to POST. */
export class LegacySseTransport implements Transport {
  readonly name = "sse";
  readonly #http: HttpClient;
  readonly #endpoint: Promise<URL>;
  #isAnnounced = false;
  #hasAccepted = false;
  #isClosed = false;
  /** Where the latest answer was, if no client reads it there. */
  #misplaced: string | undefined;

  constructor(
    target: HttpTarget,
    private readonly log: TrafficLog,
    private readonly receiver: Receiver,
  ) {
    this.#http = new HttpClient(target, log);
    log.add({ kind: "open", target: loggedTarget(target, this.name) });
    // It stays pending if the stream fails, since the receiver then fails every request.
    this.#endpoint = new Promise((announce) => {
      this.#follow(new URL(target.url), announce).catch((error: unknown) => {
        if (!isProblem(error)) throw error;
        if (!this.#isClosed) receiver.closed(error);
      });
    });
  }

  async send(body: string | Uint8Array, options: SendOptions = {}): Promise<HttpOutcome | undefined> {
    const headers = { "Content-Type": "application/json", ...options.headers };
    const { signal, repeatable } = options;
    const url = await this.#endpoint;
    const response = await this.#http.send({ method: "POST", url, headers, body, signal, repeatable });
    // A successful body is only something like "Accepted". The answer comes on the stream.
    const outcome = await readResponse(response, this.log, {
      frame: ({ text }) => this.#noteAnswer(text, "the body of the POST"),
    });
    this.#hasAccepted ||= isSuccess(outcome.status);
    if (this.#hasAccepted || ![404, 405].includes(outcome.status))
      return isSuccess(outcome.status) ? undefined : outcome;
    throw new Problem({
      ...httpProblem(outcome, this.log).data,
      help: supplierHelp('the "endpoint" event of the server'),
    });
  }

  unfinishedOutput(): Evidence[] {
    if (this.#isAnnounced) return this.#misplaced ? [{ label: "event stream", text: this.#misplaced }] : [];
    return [{ label: "event stream", text: 'No "endpoint" event came, so nothing could be sent.' }];
  }

  close(): Promise<void> {
    this.#isClosed = true;
    return this.#http.close();
  }

  #noteAnswer(text: string, place: string): void {
    if (!messagesIn(tryParseJson(text) ?? null).some(({ kind }) => kind === "response")) return;
    this.#misplaced = `An answer came in ${place}. Clients read only events named "message".`;
  }

  async #follow(url: URL, announce: (endpoint: URL) => void): Promise<never> {
    const response = await this.#http.send({ method: "GET", url, headers: { Accept: "text/event-stream" } });
    const outcome = await readResponse(response, this.log, {
      frame: (frame) => {
        this.#misplaced = undefined;
        this.receiver.frame(frame);
      },
      namedEvent: (name, data) => {
        if (name !== "endpoint") return this.#noteAnswer(data, `an event named "${this.log.excerpt(name, 80)}"`);
        announce(endpointOf(data.trim(), response.url));
        this.#isAnnounced = true;
      },
    });
    if (this.#isAnnounced) throw new Problem({ code: "closed", message: "The server closed its event stream." });
    const problem = httpProblem(outcome, this.log, 'It opened no event stream with an "endpoint" event.');
    throw problem.code === "auth" ? problem : new Problem({ ...problem.data, help: NOT_SSE });
  }
}

function endpointOf(data: string, stream: URL): URL {
  const endpoint = URL.canParse(data, stream.href) ? new URL(data, stream) : undefined;
  if (endpoint?.origin === stream.origin) return endpoint;
  throw new Problem({
    code: "handshake",
    message: `The server asks for messages to be sent to "${data}", which is not on its own origin ${stream.origin}.`,
    help: "Hosts refuse this, since it would carry credentials elsewhere. Announce a path in place of a full URL.",
  });
}

import { type Evidence, isProblem, Problem } from "../../../base/report/problem.js";
import type { TransportName } from "../../target/target.js";
import type { TrafficLog } from "../../trace/traffic-log.js";
import { StderrLines } from "../stderr-lines.js";
import { within } from "../timers.js";
import type { HttpOutcome, Receiver, SendOptions, Transport } from "../transport.js";
import type { ServerInUse } from "./use-server.js";

// A dying server's sockets close before we hear of its exit, and a launcher such as npm leaves later still.
const EXIT_NOTICE_MS = 1000;

/** HTTP to a server that we started. As on stdio, its stderr is logged and its exit ends the connection. */
export class StartedTransport implements Transport {
  readonly name: TransportName;
  readonly #http: Transport;
  readonly #stopReading: () => void;
  #isClosed = false;

  constructor(
    private readonly used: ServerInUse,
    open: (receiver: Receiver) => Transport,
    private readonly log: TrafficLog,
    receiver: Receiver,
  ) {
    const { server } = used;
    this.#http = open({
      frame: (frame) => receiver.frame(frame),
      closed: (problem) => void this.#death().then((death) => this.#isClosed || receiver.closed(death ?? problem)),
    });
    this.name = this.#http.name;
    const stderr = new StderrLines(log);
    this.#stopReading = server.read((line) => stderr.push(Buffer.from(`${line}\n`)));
    void server.ended.then((ending) => {
      if (this.#isClosed) return;
      server.isEndKnown = true;
      if (server.exit) log.add({ kind: "exit", ...server.exit });
      receiver.closed(new Problem(ending));
    });
  }

  async send(frame: string | Uint8Array, options?: SendOptions): Promise<HttpOutcome | undefined> {
    const wasWanted = (): boolean => !this.#isClosed && !options?.signal?.aborted;
    try {
      const outcome = await this.#http.send(frame, options);
      if (outcome?.stream?.error && wasWanted()) await this.#death();
      return outcome;
    } catch (error) {
      throw (isProblem(error, "network", "closed") && wasWanted() && (await this.#death())) || error;
    }
  }

  async listen(headers: Record<string, string>): Promise<void> {
    await this.#http.listen?.(headers);
  }

  dropSession(): void {
    this.#http.dropSession?.();
  }

  unfinishedOutput(): Evidence[] {
    this.used.server.flush();
    return this.#http.unfinishedOutput?.() ?? [];
  }

  async close(headers?: Record<string, string>): Promise<void> {
    this.#isClosed = true;
    const { mark } = this.log;
    await this.#http.close(headers);
    const kinds = this.log.since(mark).map(({ kind }) => kind);
    if (kinds.includes("http-request") && !kinds.includes("http-response")) await this.#noteDeathOnGoodbye();
    this.#stopReading();
    await this.used.release();
  }

  /** The next connection reports it too, and must not be blamed for it. */
  async #noteDeathOnGoodbye(): Promise<void> {
    const { server } = this.used;
    const death = await this.#death();
    if (!death || !server.exit || server.isEndKnown) return;
    this.log.add({ kind: "exit", ...server.exit });
    server.ending = { ...death.data, message: `${death.message.slice(0, -1)} when a session was ended with DELETE.` };
  }

  async #death(): Promise<Problem | undefined> {
    const ending = await within(EXIT_NOTICE_MS, this.used.server.ended);
    return ending && new Problem(ending);
  }
}

import { stringifyJson, tryParseJson } from "../../../base/json/codec.js";
import { type Json, type JsonObject, objectAt, valueAt } from "../../../base/json/value.js";
import type { Evidence, Problem } from "../../../base/report/problem.js";
import type { HeaderList } from "../../../wire/trace/events.js";
import type { TrafficLog } from "../../../wire/trace/traffic-log.js";

const LONGEST_QUOTE = 700;

export const NO_RESULT_OBJECT = "a result that is not an object";
export const NO_OUTCOME = "neither a result nor an error";

export interface HttpFacts {
  exchange: number;
  status: number;
  headers: HeaderList;
}

/** What the server sent back. Any part may be missing. */
export interface Arrival {
  response?: JsonObject;
  /** A body that holds no response. */
  body?: string;
  http?: HttpFacts;
  /** Why there is no response. */
  problem?: Problem;
}

/** A request and its outcome, before any rule is applied. */
export class Answer {
  constructor(
    /** Begins a sentence, as in "tools/list". */
    readonly what: string,
    private readonly sent: { lines: string[]; body?: string },
    readonly arrival: Readonly<Arrival>,
    private readonly log: TrafficLog,
  ) {}

  get response(): JsonObject | undefined {
    return this.arrival.response;
  }

  get result(): JsonObject | undefined {
    return this.error ? undefined : objectAt(this.response, "result");
  }

  get error(): JsonObject | undefined {
    const error = this.response?.error;
    // An error that is a bare string still counts as a refusal.
    return typeof error === "string" && this.response?.result === undefined ? { message: error } : objectAt(error);
  }

  get code(): Json | undefined {
    return valueAt(this.error, "code");
  }

  get status(): number | undefined {
    return this.arrival.http?.status;
  }

  get problem(): Problem | undefined {
    return this.arrival.problem;
  }

  /** The server refused, by JSON-RPC or by HTTP. */
  get isRefusal(): boolean {
    return this.error !== undefined || (this.status ?? 0) >= 400;
  }

  get wantsCredentials(): boolean {
    return this.status === 401 || (this.status === 403 && this.header("www-authenticate") !== undefined);
  }

  /** Ends a sentence that begins with `what`. */
  get outcome(): string {
    const { response, error, status = 0, problem } = this;
    const code = error && `error ${this.log.excerpt(stringifyJson(this.code ?? null), 40)}`;
    if (status >= 300) return `was answered with HTTP ${status}${code ? ` and ${code}` : ""}`;
    if (response) {
      const unusable = response.result === undefined ? NO_OUTCOME : NO_RESULT_OBJECT;
      return `was answered with ${code ?? (this.result ? "a result" : unusable)}`;
    }
    if (status > 0 && problem?.code !== "timeout") return `was answered with HTTP ${status} and no response`;
    if (this.hasEndedServer) return "ended the server";
    return problem?.code === "closed" ? "ended the connection" : "got no answer";
  }

  /** Only of a process that we started can we tell that it is gone. */
  get hasEndedServer(): boolean {
    return this.problem?.code === "closed" && this.log.since(0).some(({ kind }) => kind === "exit");
  }

  /** The same request, with a different answer. */
  answeredBy(arrival: Arrival): Answer {
    return new Answer(this.what, this.sent, arrival, this.log);
  }

  header(name: string): string | undefined {
    const values = this.arrival.http?.headers.filter(([other]) => other.toLowerCase() === name);
    return values?.length ? values.map(([, value]) => value).join(", ") : undefined;
  }

  get evidence(): Evidence[] {
    const { response, body, http, problem } = this.arrival;
    const challenge = this.header("www-authenticate");
    const arrived = [
      http && `HTTP ${http.status}`,
      challenge && this.log.excerpt(`WWW-Authenticate: ${challenge}`),
      this.#quote(response ?? body),
      !response && (!http || problem?.code === "timeout") && `nothing${problem ? `: ${problem.message}` : ""}`,
    ];
    const sent = [...this.sent.lines.map((line) => this.log.excerpt(line)), this.#quote(this.sent.body)];
    return [
      { label: "sent", text: sent.filter(Boolean).join("\n") },
      { label: "arrived", text: arrived.filter(Boolean).join("\n") },
      ...(http ? [] : (problem?.data.evidence ?? []).filter(({ label }) => !["command", "directory"].includes(label))),
    ];
  }

  #quote(content: JsonObject | string | undefined): string | undefined {
    if (content === undefined) return undefined;
    const value = typeof content === "string" ? tryParseJson(content) : content;
    const text = value === undefined ? String(content).trim() : stringifyJson(this.log.redactor.json(value));
    return this.log.excerpt(text, LONGEST_QUOTE);
  }
}

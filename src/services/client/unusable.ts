import { stringifyJson } from "../../base/json/codec.js";
import type { Json } from "../../base/json/value.js";
import { type Evidence, Problem } from "../../base/report/problem.js";
import type { TrafficLog } from "../../wire/trace/traffic-log.js";

const MOST_KEPT = 5;

/** The likely causes of output that we could not use. The first match wins. */
const CAUSES: [RegExp, string][] = [
  [/^content-length:/im, "The server frames messages with Content-Length. MCP wants one JSON message per line."],
  [/^\ufeff/m, "The server's output starts with a byte order mark. Write UTF-8 without one."],
  [/^\s*"jsonrpc"|^\{\s*$/m, "The server spreads a message over several lines. MCP requires a single line."],
  [/^[^{\n].*\{\s*"(?:jsonrpc|id|result)"/m, "Other output precedes a message on the same line. Write logs to stderr."],
];

/** The latest frames that answered no request. When a request then goes unanswered, they are usually the reason. */
export class UnusableFrames {
  #frames: { mark: number; text: string; id?: Json }[] = [];
  // Stored separately, since the relevant line of a long message is soon evicted by the rest of it.
  #cause: { mark: number; help: string } | undefined;

  constructor(private readonly log: TrafficLog) {}

  /** `id` is given for a response that matches no request. */
  add(text: string, id?: Json): void {
    if (text.trim() === "") return;
    this.#frames.push({ mark: this.log.mark, text: text.slice(0, 10_000), id });
    const start = text.slice(0, 300);
    const help = CAUSES.find(([pattern]) => pattern.test(start))?.[1];
    if (help) this.#cause = { mark: this.log.mark, help };
    if (this.#frames.length > MOST_KEPT) this.#frames.shift();
  }

  /** Adds what arrived after `mark` to the reason why request `id` failed. */
  explain(problem: Problem, id: number, mark: number, unfinished: Evidence[]): Problem {
    const frames = this.#frames.filter((frame) => frame.mark > mark);
    if (frames.length === 0 && unfinished.length === 0) return problem;
    const text = frames.map((frame) => this.log.excerpt(frame.text, 300)).join("\n");
    const wrongId = frames.find((frame) => frame.id !== undefined)?.id;
    const help =
      (this.#cause && this.#cause.mark > mark ? this.#cause.help : undefined) ??
      (wrongId === undefined ? undefined : `An answer came with id ${stringifyJson(wrongId)}, but the id was ${id}.`) ??
      (unfinished.some((output) => output.text.includes("jsonrpc")) ? "End every message with a newline." : undefined);
    const received = frames.length > 0 ? [{ label: "received instead", text }] : [];
    const evidence = [...(problem.data.evidence ?? []), ...received, ...unfinished];
    return new Problem({ ...problem.data, help: help ?? problem.data.help, evidence });
  }
}

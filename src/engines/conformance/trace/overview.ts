import { type JsonObject, objectAt, textAt } from "../../../base/json/value.js";
import type { Evidence, ProblemData } from "../../../base/report/problem.js";
import { plural, truncate } from "../../../base/text/escape.js";
import { META } from "../../../wire/protocol/messages.js";
import { LISTEN } from "../../../wire/protocol/methods.js";
import type { Revision } from "../../../wire/protocol/revisions.js";
import { appliesTo, RULE_IDS, type RuleId } from "../../../wire/protocol/rules/index.js";
import type { Request } from "../../../wire/protocol/wire-rules/context.js";
import type { Conversation } from "../../../wire/protocol/wire-rules/conversation.js";
import type { TransportName } from "../../../wire/target/target.js";
import { type Frame, readFrame, type TraceEvent } from "../../../wire/trace/events.js";
import type { TrafficLog } from "../../../wire/trace/traffic-log.js";

const MOST_NAMED = 5;
const STDERR_LINES = 20;
// The signals with which hosts and terminals stop a server, and the exit codes that shells turn them into.
const STOPPED_FROM_OUTSIDE = new Set<unknown>(["SIGTERM", "SIGKILL", "SIGINT", "SIGHUP", 129, 130, 137, 143]);

/** What a trace shows besides rule violations: who took part, what went unanswered, and how the server ended. */
export class Overview {
  serverInfo: JsonObject | undefined;
  clientInfo: JsonObject | undefined;
  readonly transports = new Set<TransportName>();
  readonly revisions = new Set<Revision>();
  /** The rules that apply to the revision and transport of at least one conversation. */
  readonly inForce = new Set<RuleId>();
  readonly crashes: ProblemData[] = [];
  frames = 0;
  cutFrames = 0;
  hasResult = false;
  /** What might explain a trace in which the server gives no result. */
  lastRefusal: Evidence[] = [];
  readonly #unanswered: string[] = [];
  #unansweredCount = 0;
  readonly #stderr = new WeakMap<Conversation, string[]>();
  readonly #exits = new WeakMap<Conversation, TraceEvent & { kind: "exit" }>();

  constructor(
    private readonly file: string,
    private readonly log: TrafficLog,
  ) {}

  /** Why we cannot say that every request was answered, if so. */
  get unanswered(): string | undefined {
    if (this.#unansweredCount === 0) return undefined;
    const more = this.#unansweredCount > MOST_NAMED ? ", …" : ".";
    return `The trace has no answer to ${plural(this.#unansweredCount, "request")}: ${this.#unanswered.join(", ")}${more}`;
  }

  see(event: TraceEvent, conversation: Conversation): void {
    if (event.kind === "frame") this.#frame(event);
    else if (event.kind === "exit") this.#exits.set(conversation, event);
    else if (event.kind === "stderr") {
      const earlier = this.#stderr.get(conversation)?.slice(1 - STDERR_LINES) ?? [];
      this.#stderr.set(conversation, [...earlier, event.text]);
    } else if (event.kind === "http-response" && event.status >= 400) {
      this.lastRefusal = [{ label: "received", text: `HTTP ${event.status}` }];
    } else if (event.kind === "http-end" && event.error !== undefined) {
      this.lastRefusal = [{ label: "cause", text: this.log.excerpt(event.error) }];
    }
  }

  ended(conversation: Conversation): void {
    const { revision, transport } = conversation;
    this.transports.add(transport);
    if (revision) {
      this.revisions.add(revision);
      for (const id of RULE_IDS) if (appliesTo(id, revision, transport)) this.inForce.add(id);
    }
    const open = conversation.open.values();
    const waiting = open.filter(isOwedAnswer);
    this.#unansweredCount += waiting.length;
    this.#unanswered.push(...waiting.slice(0, MOST_NAMED - this.#unanswered.length).map(this.#describe));

    const lines = this.#stderr.get(conversation)?.map((line) => this.log.excerpt(line));
    const stderr = lines ? [{ label: "stderr", text: lines.join("\n") }] : [];
    if (lines) this.lastRefusal = stderr;
    const exit = this.#exits.get(conversation);
    const how = exit?.signal ?? exit?.code;
    // An older server may crash on the probe for the newer era. The client then restarts it.
    const diedOfProbe = !revision && open.some(({ method }) => method === "server/discover");
    if (!exit || !how || STOPPED_FROM_OUTSIDE.has(how) || diedOfProbe || this.crashes.length >= MOST_NAMED) return;
    const end = exit.signal ? `was killed by ${truncate(exit.signal, 20)}` : `exited with code ${how}`;
    this.crashes.push({
      code: "closed",
      message: `The server ${end}${waiting[0] ? ` before it answered ${this.#describe(waiting[0])}` : ""}.`,
      help: "Its stderr may say why. A host starts it with another folder, PATH and environment than a terminal does.",
      evidence: stderr,
      location: exit.line === undefined ? undefined : { file: this.file, line: exit.line, column: 1 },
    });
  }

  #frame(frame: Frame): void {
    this.frames++;
    if (frame.cut) this.cutFrames++;
    if (this.hasResult && this.serverInfo && this.clientInfo) return;
    const message = readFrame(frame, this.log.limits.nesting);
    if (message instanceof Error) return;
    const infoIn = (part: string, key: "clientInfo" | "serverInfo"): JsonObject | undefined =>
      objectAt(message, part, key) ?? objectAt(message, part, "_meta", META[key]);
    if (frame.from === "client") this.clientInfo ??= infoIn("params", "clientInfo");
    else {
      this.serverInfo ??= infoIn("result", "serverInfo");
      this.hasResult ||= objectAt(message, "result") !== undefined;
      if (objectAt(message, "error")) this.lastRefusal = [{ label: "received", text: this.log.excerpt(frame.text) }];
    }
  }

  readonly #describe = ({ method, params, frame }: Request): string =>
    `${this.log.excerpt([method, textAt(params, "name")].join(" ").trim(), 80)} (line ${frame.line})`;
}

function isOwedAnswer({ method, isCancelled }: Request): boolean {
  return !isCancelled && method !== LISTEN && method !== "server/discover";
}

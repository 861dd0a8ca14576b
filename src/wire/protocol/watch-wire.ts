import type { Findings } from "../../base/report/finding.js";
import type { TrafficEntry } from "../trace/events.js";
import type { TrafficLog } from "../trace/traffic-log.js";
import type { RuleId } from "./rules/index.js";
import { Conversation } from "./wire-rules/conversation.js";
import type { Recording } from "./wire-rules/judge.js";
import { type FindingSink, Judge } from "./wire-rules/judge.js";
import { Reader } from "./wire-rules/reader.js";

export interface WatchOptions extends Pick<FindingSink, "onFound" | "includesMinor"> {
  recording?: Recording;
}

/** Applies the passive rules to traffic as it is logged. */
export class WireWatcher {
  /** The conversation of the latest `open`. */
  conversation: Conversation | undefined;
  readonly #sink: FindingSink;
  #reader: Reader | undefined;

  constructor(
    private readonly log: TrafficLog,
    findings: Findings,
    private readonly options: WatchOptions = {},
  ) {
    const { onFound, includesMinor } = options;
    this.#sink = { findings, exercised: new Set(), pending: new Set(), onFound, includesMinor };
  }

  /** The rules that had something to judge. */
  get exercised(): ReadonlySet<RuleId> {
    return this.#sink.exercised;
  }

  /** Resolves when all traffic has been checked, including faults where an expected message never came. */
  async settled(): Promise<void> {
    this.#reader?.finish();
    await this.caughtUp();
  }

  /** Like `settled`, for a connection that stays open: a message that may still come is not yet missing. */
  async caughtUp(): Promise<void> {
    await Promise.all(this.#sink.pending);
  }

  see(entry: TrafficEntry): void {
    if (entry.kind === "open") {
      const { transport = "stdio" } = entry.target;
      this.#reader?.finish();
      this.conversation = new Conversation(transport);
      this.#reader = new Reader(
        new Judge(this.log, this.conversation, this.#sink, this.options.recording),
        this.conversation,
        entry.target,
      );
    } else this.#reader?.read(entry);
  }
}

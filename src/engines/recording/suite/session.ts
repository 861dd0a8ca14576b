import type { JsonObject } from "../../../base/json/value.js";
import { Problem } from "../../../base/report/problem.js";
import { stored } from "../../../base/secrets/boundary.js";
import type { Redactor } from "../../../base/secrets/redact.js";
import type { Target } from "../../../wire/target/target.js";
import type { TrafficLog } from "../../../wire/trace/traffic-log.js";
import type { Generated } from "../../suite/index.js";
import { CallCollector, MOST_MIB } from "../call-collector.js";
import type { Reuse } from "../calls.js";

/** One request that the user wrote. */
export interface Written {
  line: number;
  method: string;
  reuses: Reuse[];
}

/** The requests that a user makes on one connection, to be saved as a suite. */
export class SessionRecord {
  /** What the suite's `client` needs that the traffic does not tell. */
  client: JsonObject = {};
  readonly #written = new Map<number, Written>();
  #line = 0;
  #collector: CallCollector | undefined;
  #redactor: Redactor | undefined;

  /** How many of the written requests were answered. */
  get requests(): number {
    const answered = [...(this.#collector?.calls ?? [])].filter((call) => call.outcome && this.#isWritten(call));
    return new Set(answered.map(({ line }) => line)).size;
  }

  follow(log: TrafficLog): void {
    const collector = new CallCollector(log.redactor, log.limits.nesting);
    [this.#collector, this.#redactor] = [collector, log.redactor];
    log.listen((entry) => {
      // The collector adds to its target, and this one is in use.
      const own = entry.kind === "open" ? { ...entry, target: { ...entry.target } } : entry;
      collector.see({ ...own, connection: 1, line: this.#line });
    });
  }

  /** Until `end`, what is sent belongs to this request. */
  begin(written: Written): void {
    this.#written.set(written.line, written);
    this.#line = written.line;
  }

  end(): void {
    this.#line = 0;
  }

  /** The user made these calls, so none is skipped for its side effects. */
  async toSuite({ target, ...place }: { target: Target; file: string; serverName?: string }): Promise<Generated> {
    if (this.#collector?.isFull)
      throw new Problem({
        code: "limit",
        message: `The session has more than ${MOST_MIB} MiB of messages, too many to save.`,
      });
    const { suiteFromCalls } = await import("./from-trace.js");
    return suiteFromCalls(
      {
        name: "The session",
        kind: "session",
        calls: [...(this.#collector?.calls ?? [])],
        notes: [],
        client: this.#redactor && stored(this.client, this.#redactor),
        isWanted: (operation) => this.#isWritten(operation),
        reusesAt: (line) => this.#written.get(line)?.reuses ?? [],
      },
      { ...place, allowTools: ["*"], chooseTarget: () => target },
    );
  }

  /** Lists are fetched along the way, and for completion. */
  #isWritten({ line, method }: { line: number; method: string }): boolean {
    return this.#written.get(line)?.method === method;
  }
}

import { leavesOf } from "../../../base/json/leaves.js";
import { type Json, type JsonObject, mapChildren, valueAt } from "../../../base/json/value.js";
import { Problem } from "../../../base/report/problem.js";
import { stored } from "../../../base/secrets/boundary.js";
import { MASK, type Redactor } from "../../../base/secrets/redact.js";
import { argumentVariable } from "../../../base/secrets/secret-names.js";
import type { Target } from "../../../wire/target/target.js";
import { readFrame } from "../../../wire/trace/events.js";
import type { TrafficLog } from "../../../wire/trace/traffic-log.js";
import type { Generated } from "../../suite/index.js";
import { CallCollector, MOST_MIB } from "../call-collector.js";
import type { RecordedCall, Reuse } from "../calls.js";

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
  /** By line, as they were sent. The collector has them masked. */
  readonly #arguments = new Map<number, Json>();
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
      const sent = entry.kind === "frame" && entry.from === "client" ? readFrame(entry, log.limits.nesting) : null;
      const args = sent instanceof Error ? undefined : valueAt(sent, "params", "arguments");
      if (args && this.#line > 0 && !collector.isFull) this.#arguments.set(this.#line, args);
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
    const variables = new Map<string, string>();
    const calls = [...(this.#collector?.calls ?? [])].map((call) => this.#withStandIns(call, variables));
    const names = [...variables.values()];
    return suiteFromCalls(
      {
        name: "The session",
        kind: "session",
        calls,
        notes: names.map((name) => `Set ${name} to the secret that you typed, which the suite does not hold.`),
        secrets: new Map(names.map((name) => [standInFor(name), name])),
        client: this.#redactor && stored(this.client, this.#redactor),
        isWanted: (operation) => this.#isWritten(operation),
        reusesAt: (line) => this.#written.get(line)?.reuses ?? [],
      },
      { ...place, allowTools: ["*"], chooseTarget: () => target },
    );
  }

  /** Gives each secret that was typed, and not taken from a result, one of `variables`, which is by value. */
  #withStandIns(call: RecordedCall, variables: Map<string, string>): RecordedCall {
    const reused = this.#written.get(call.line)?.reuses.flatMap(({ value }) => [...leavesOf(value)]) ?? [];
    const walk = (value: Json, sent: Json | undefined, name: string): Json => {
      if (value !== MASK || typeof sent !== "string" || reused.some((leaf) => leaf.value === sent))
        return mapChildren(value, (child, step) =>
          walk(child, valueAt(sent, step), typeof step === "string" ? step : name),
        );
      const variable = variables.get(sent) ?? argumentVariable(name, [...variables.values()]);
      variables.set(sent, variable);
      return standInFor(variable);
    };
    const { arguments: args } = call.params;
    if (args === undefined) return call;
    return { ...call, params: { ...call.params, arguments: walk(args, this.#arguments.get(call.line), "") } };
  }

  /** Lists are fetched along the way, and for completion. */
  #isWritten({ line, method }: { line: number; method: string }): boolean {
    return this.#written.get(line)?.method === method;
  }
}

function standInFor(variable: string): string {
  return `${variable} from the environment`;
}

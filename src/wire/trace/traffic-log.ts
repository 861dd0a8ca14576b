import type { Evidence } from "../../base/report/problem.js";
import { LONGEST_SECRET, type Redactor } from "../../base/secrets/redact.js";
import { truncate } from "../../base/text/escape.js";
import { BoundedQueue } from "../../base/util/bounded-queue.js";
import type { Limits } from "../../base/util/limits.js";
import type { Stamp, TrafficEntry, TrafficEvent } from "./events.js";
import { tellingLines } from "./stderr-excerpt.js";

const ENTRY_OVERHEAD = 500;

/** Everything that passes on one connection, recorded before it is interpreted. Memory holds only the latest part. */
export class TrafficLog {
  readonly #entries: BoundedQueue<TrafficEntry>;
  // Stored separately, so that a large result cannot evict the stack trace before it.
  readonly #stderr: BoundedQueue<Stamp & { text: string }>;
  readonly #listeners: ((entry: TrafficEntry) => void)[] = [];
  #seq = 0;

  constructor(
    readonly limits: Limits,
    readonly redactor: Redactor,
  ) {
    this.#entries = new BoundedQueue(limits.logBytes);
    this.#stderr = new BoundedQueue(limits.stderrBytes);
  }

  /** The current log position, for `since` and `stderrSince`. */
  get mark(): number {
    return this.#seq;
  }

  add<Event extends TrafficEvent>(event: Event): Event & Stamp {
    const entry = event as Event & Stamp;
    entry.seq = ++this.#seq;
    entry.at = performance.now();
    const added: TrafficEntry = entry;
    this.#entries.push(added, ENTRY_OVERHEAD + ("text" in added ? added.text.length : 0));
    if (added.kind === "stderr") this.#stderr.push(added, added.text.length + 1);
    for (const listener of this.#listeners) listener(added);
    return entry;
  }

  listen(listener: (entry: TrafficEntry) => void): void {
    this.#listeners.push(listener);
  }

  since(mark: number): TrafficEntry[] {
    return this.#entries.lastWhile(({ seq }) => seq > mark);
  }

  /** An excerpt of what the server wrote to stderr after `mark`: one piece of evidence, or none. */
  stderrSince(mark: number): Evidence[] {
    const text = this.#stderr.lastWhile(({ seq }) => seq > mark).map((line) => line.text);
    const lines = this.redactor.text(text.join("\n")).trimEnd().split("\n");
    const shown = tellingLines(lines).map((line) => truncate(line, 400));
    return lines.some((line) => line.trim()) ? [{ label: "stderr", text: shown.join("\n") }] : [];
  }

  /** The start of a server's text, to quote. It is masked before it is cut, so that no half of a secret survives. */
  excerpt(text: string, length = 400): string {
    return truncate(this.redactor.text(text.slice(0, length + LONGEST_SECRET)), length);
  }
}

import { LONGEST_TIMER_MS } from "../../../wire/transport/timers.js";
import type { ContextResult } from "./shapes.js";

export type ListMethod = "resources/list" | "tools/list";

export type SyncResult = ContextResult["sync"];

/** Delays a result until the client has fetched the lists that changed. Waits may overlap, and are independent. */
export class ListSync {
  readonly #waits = new Set<(fetched: ListMethod) => void>();
  #generation = 0;

  constructor(private readonly timeoutMs: number) {}

  /** Call this when a list is built. Once its response is sent, it satisfies the waits that had already begun. */
  observe(fetched: ListMethod): void {
    for (const wait of this.#waits) setImmediate(wait, fetched);
  }

  async wait(required: ListMethod[], signal: AbortSignal): Promise<SyncResult> {
    if (required.length === 0) return { generation: 0, status: "unchanged", required, observed: [], timed_out: false };
    const generation = ++this.#generation;
    const missing = new Set(required);
    if (this.timeoutMs > 0 && !signal.aborted) await this.#untilFetched(missing, signal);
    const observed = required.filter((list) => !missing.has(list));
    const isLate = missing.size > 0;
    return { generation, status: isLate ? "timeout_fallback" : "synced", required, observed, timed_out: isLate };
  }

  #untilFetched(missing: Set<ListMethod>, signal: AbortSignal): Promise<void> {
    return new Promise((resolve) => {
      const end = (): void => {
        clearTimeout(timer);
        signal.removeEventListener("abort", end);
        this.#waits.delete(wait);
        resolve();
      };
      const wait = (fetched: ListMethod): void => {
        missing.delete(fetched);
        if (missing.size === 0) end();
      };
      const timer = setTimeout(end, Math.min(this.timeoutMs, LONGEST_TIMER_MS));
      signal.addEventListener("abort", end);
      this.#waits.add(wait);
    });
  }
}

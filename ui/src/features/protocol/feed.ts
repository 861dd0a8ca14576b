import { useEffect, useMemo, useState } from "react";
import type { ProblemData } from "../../../../src/base/report/problem.js";
import type { Source } from "../../../../src/faces/web/traffic/procedures.js";
import type { LogState, RowBatch, RowSummary } from "../../../../src/faces/web/traffic/summary.js";
import { watch } from "../../api/client.js";
import { Store, useStore } from "../../state/store.js";
import { stored } from "../../state/stored.js";

/** `revision` changes whenever anything in the row does. */
export type LogRow = RowSummary & { revision: number };

export interface FeedView {
  /** In the order of their ids, without gaps. */
  rows: LogRow[];
  /** Absent until the first batch. */
  state?: LogState;
  problem?: ProblemData;
}

/** However fast the batches come, the log is drawn no more often than this. */
const DRAW_MS = 80;

const feeds = new Map<string, Feed>();

/** The summaries of one source. The view and the dock share it, so that changing between them reads nothing again. */
class Feed {
  readonly view = new Store<FeedView>({ rows: [] });
  #rows: LogRow[] = [];
  #state: LogState | undefined;
  #revision = 0;
  #users = 0;
  #stop: (() => void) | undefined;
  #timer: number | undefined;

  constructor(
    private readonly key: string,
    private readonly source: Source,
  ) {}

  /** Returns a function that releases it. */
  hold(): () => void {
    this.#users++;
    feeds.set(this.key, this);
    this.#stop ??= watch(
      "traffic.watch",
      { source: this.source },
      (batch) => this.#take(batch),
      (problem) => this.view.update((view) => ({ ...view, problem })),
    );
    return () =>
      void setTimeout(() => {
        if (--this.#users > 0) return;
        this.#stop?.();
        this.#stop = undefined;
        feeds.delete(this.key);
      });
  }

  #take({ state, rows, isFirst }: RowBatch & { isFirst: boolean }): void {
    if (isFirst) this.#rows = [];
    this.#rows.splice(0, state.firstId - (this.#state?.firstId ?? 0));
    this.#state = state;
    this.#revision++;
    for (const row of rows) this.#rows[row.id - state.firstId] = Object.assign(row, { revision: this.#revision });
    if (this.#timer === undefined) this.#draw();
  }

  #draw(): void {
    const drawn = this.#revision;
    this.view.set({ rows: this.#rows.slice(), state: this.#state });
    this.#timer = window.setTimeout(() => {
      this.#timer = undefined;
      if (drawn !== this.#revision) this.#draw();
    }, DRAW_MS);
  }
}

export function keyOf(source: Source): string {
  return "trace" in source ? `trace ${source.trace}` : `server ${source.serverId}`;
}

/** Follows a source while the component is shown. Another `round` reads it afresh. */
export function useFeed(source: Source, round: number): FeedView {
  const key = `${round} ${keyOf(source)}`;
  // biome-ignore lint/correctness/useExhaustiveDependencies: the key stands for the source
  const feed = useMemo(() => feeds.get(key) ?? new Feed(key, source), [key]);
  useEffect(() => feed.hold(), [feed]);
  return useStore(feed.view);
}

/** The id of the row whose detail is shown. */
export function selectionOf(source: Source): Store<number | undefined> {
  return stored(
    `mcpwb:log-row:${keyOf(source)}`,
    (value) => (typeof value === "number" ? value : undefined),
    "session",
  );
}

export interface Hits {
  ids: Set<number>;
  /** Whether every row so far has been searched. */
  isComplete: boolean;
  problem?: ProblemData;
}

const TYPING_MS = 120;

/** The rows that match a query, which only the server can search. The last results stay while a new query starts. */
export function useSearch(source: Source, query: string, firstId: number): Hits | undefined {
  const [found, setFound] = useState<Hits & { query: string }>();
  const key = keyOf(source);
  const isBlank = query.trim() === "";
  // biome-ignore lint/correctness/useExhaustiveDependencies: the key stands for the source
  useEffect(() => {
    if (isBlank) return setFound(undefined);
    const ids = new Set<number>();
    let stop: (() => void) | undefined;
    const timer = setTimeout(() => {
      stop = watch(
        "traffic.search",
        { source, query },
        (batch) => {
          for (const id of batch.ids) ids.add(id);
          setFound({ query, ids, isComplete: batch.isCaughtUp });
        },
        (problem) => setFound({ query, ids, isComplete: true, problem }),
      );
    }, TYPING_MS);
    return () => {
      clearTimeout(timer);
      stop?.();
    };
  }, [key, query, isBlank]);
  const ids = found?.ids;
  useEffect(() => {
    for (const id of ids ?? []) if (id >= firstId || !ids?.delete(id)) break;
  }, [ids, firstId]);
  return useMemo(
    () => (found && !isBlank ? { ...found, isComplete: found.isComplete && found.query === query } : undefined),
    [found, query, isBlank],
  );
}

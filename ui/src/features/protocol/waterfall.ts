import type { RowSummary } from "../../../../src/faces/web/traffic/summary.js";

/** In shares of the column's width. */
export interface Bar {
  start: number;
  length: number;
}

/** The most that a pause takes, as a share of the time in which something was going on. */
const PAUSE_SHARE = 0.04;

/**
 * Lays rows out on a time axis with the pauses compressed. A person's calls are seconds apart and take milliseconds, so
 * on a true axis each would be a hairline.
 */
export function barsOf(rows: RowSummary[]): Map<number, Bar> {
  const inOrder = rows.toSorted((a, b) => a.at - b.at);
  let [busy, busyUntil] = [0, inOrder[0]?.at ?? 0];
  const steps = inOrder.map((row) => {
    const pause = Math.max(0, row.at - busyUntil);
    const end = row.at + lengthOf(row);
    busy += Math.max(0, end - Math.max(busyUntil, row.at));
    busyUntil = Math.max(busyUntil, end);
    return { row, pause };
  });
  const longestPause = busy > 0 ? busy * PAUSE_SHARE : Number.POSITIVE_INFINITY;
  let cut = inOrder[0]?.at ?? 0;
  const placed = steps.map(({ row, pause }) => {
    cut += Math.max(0, pause - longestPause);
    return { row, start: row.at - cut };
  });
  // What still waits runs to the edge, and needs a little room to be seen.
  const span = (busyUntil - cut) * (rows.some(isWaiting) ? 1.1 : 1) || 1;
  return new Map(
    placed.map(({ row, start }) => {
      const end = isWaiting(row) ? span : start + lengthOf(row);
      return [row.id, { start: start / span, length: (end - start) / span }];
    }),
  );
}

function isWaiting({ status }: RowSummary): boolean {
  return status === "pending" || status === "open";
}

/** A stream lasts as long as the connection, and would leave no pause to cut. */
function lengthOf({ status, durationMs = 0 }: RowSummary): number {
  return status === "closed" ? 0 : durationMs;
}

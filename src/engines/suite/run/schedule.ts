import type { Test } from "../model.js";

/** Runs `work` for the items in order, at most `width` at a time. */
export async function inPool<T>(items: readonly T[], width: number, work: (item: T) => Promise<void>): Promise<void> {
  // One iterator for all workers, so that each item is taken once.
  const queue = items.values();
  const worker = async (): Promise<void> => {
    for (const item of queue) await work(item);
  };
  await Promise.all(Array.from({ length: Math.min(width, items.length) }, worker));
}

/**
 * Runs independent tests concurrently. Tests linked by a stored result or by `needs`, even indirectly, keep the file's
 * order, so that "read" still comes before "delete". A serial test runs alone.
 */
export async function schedule(
  tests: readonly Test[],
  width: number,
  run: (test: Test) => Promise<void>,
): Promise<void> {
  const inOrder = (lane: readonly Test[]): Promise<void> => inPool(lane, 1, run);
  if (width === 1) return inOrder(tests);
  const leaderOf = groups(tests);
  let lanes = new Map<Test, Test[]>();
  for (const test of [...tests, undefined]) {
    if (test && !test.isSerial) {
      const lane = lanes.get(leaderOf(test)) ?? [];
      lanes.set(leaderOf(test), lane);
      lane.push(test);
      continue;
    }
    await inPool([...lanes.values()], width, inOrder);
    lanes = new Map();
    if (test) await run(test);
  }
}

function groups(tests: readonly Test[]): (test: Test) => Test {
  const parents = new Map<Test, Test>();
  const leaderOf = (test: Test): Test => {
    let leader = test;
    for (let parent = parents.get(leader); parent; parent = parents.get(leader)) leader = parent;
    return leader;
  };
  for (const test of tests) {
    for (const needed of test.needs)
      if (leaderOf(needed) !== leaderOf(test)) parents.set(leaderOf(test), leaderOf(needed));
  }
  return leaderOf;
}

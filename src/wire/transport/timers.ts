/** Node fires a timer at once if its delay is longer than this. */
export const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** The promise's result, unless it takes longer than the limit. */
export function within<T>(milliseconds: number, promise: Promise<T>): Promise<T | undefined> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => resolve(undefined), milliseconds);
    promise.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}

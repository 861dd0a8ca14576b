/** Node fires a timer that is set for longer than this at once. */
export const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** What the promise gives, unless that takes longer. */
export function within<T>(milliseconds: number, promise: Promise<T>): Promise<T | undefined> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => resolve(undefined), milliseconds);
    promise.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}

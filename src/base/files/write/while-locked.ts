const LOCKED = new Set<unknown>(["EPERM", "EACCES", "EBUSY"]);
const PAUSES_MS = [10, 20, 50, 100, 200, 400, 800];

/** Retries, because Windows refuses to replace a file that a virus scanner or indexer briefly has open. */
export function retryWhileLocked<T>(attempt: () => T, platform: NodeJS.Platform = process.platform): T {
  for (const pause of platform === "win32" ? PAUSES_MS : []) {
    try {
      return attempt();
    } catch (error) {
      if (!LOCKED.has((error as NodeJS.ErrnoException).code)) throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, pause);
    }
  }
  return attempt();
}

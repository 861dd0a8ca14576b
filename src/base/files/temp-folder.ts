import { rmSync } from "node:fs";

/** Removes a temporary folder when the process exits, as after a second Ctrl-C. Returns a function that does it now. */
export function removeAtExit(folder: string): () => void {
  const remove = (): void => {
    process.off("exit", remove);
    try {
      rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
    } catch {
      // On Windows another program may still have it open, which is no reason to lose a result.
    }
  };
  process.on("exit", remove);
  return remove;
}

import { rmSync, statSync } from "node:fs";
import { isStream, realPath } from "../paths.js";
import type { FileGuard } from "./guard.js";
import type { OutputKind } from "./output-kinds.js";

const removers = new Map<string, () => void>();

/** Deletes the previous report if the process fails before rewriting it, so that it is not mistaken for this run's. */
export function removeIfStale(guard: FileGuard, file: string, kind: OutputKind): void {
  const earlier = versionOf(file);
  if (earlier === undefined) return;
  if (removers.size === 0) process.on("exit", removeAll);
  removers.set(file, () => {
    if (versionOf(file) !== earlier) return;
    guard.check(file, kind);
    rmSync(realPath(file));
  });
}

function removeAll(exitCode: number): void {
  for (const remove of exitCode === 0 ? [] : removers.values()) {
    try {
      remove();
    } catch {
      // The guard protects the file, or the folder is read-only. The command has already said why it failed.
    }
  }
}

function versionOf(file: string): string | undefined {
  try {
    const stats = statSync(file, { bigint: true });
    return isStream(file) ? undefined : `${stats.ino}:${stats.mtimeNs}`;
  } catch {
    return undefined;
  }
}

import { createHash } from "node:crypto";
import { readdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { hostname } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { ArtifactError, failingAs } from "./errors.js";

const CLAIM = /^\.workbench\.(\w+)\.(\d+)\.lock$/;
const HOST = createHash("sha256").update(hostname()).digest("hex").slice(0, 8);
const ABANDONED_AFTER_MS = 30_000;
const PATIENCE_MS = 10_000;

/**
 * Runs synchronous work while no other process writes to the folder. Each writer creates its own lock file and then
 * looks for others. With one shared lock file, two processes could both take over from a dead owner.
 */
export async function exclusively<T>(folder: string, work: () => T): Promise<T> {
  const own = `.workbench.${HOST}.${process.pid}.lock`;
  for (const deadline = performance.now() + PATIENCE_MS; performance.now() < deadline; ) {
    failingAs("write_failed", () => writeFileSync(join(folder, own), ""));
    try {
      if (!failingAs("write_failed", () => hasOtherWriter(folder, own))) return work();
    } finally {
      rmSync(join(folder, own), { force: true });
    }
    await sleep(2 + Math.random() * 30);
  }
  throw new ArtifactError("busy", "Another process is writing to the folder. Nothing was changed: try again.");
}

/** Also removes the lock files of killed writers. */
function hasOtherWriter(folder: string, own: string): boolean {
  const names = readdirSync(folder);
  return names.some((name) => {
    const [, host, pid] = CLAIM.exec(name) ?? [];
    const claim = pid && name !== own ? statSync(join(folder, name), { throwIfNoEntry: false }) : undefined;
    if (!claim) return false;
    const isDead = host === HOST && !isRunning(Number(pid));
    if (!isDead && Date.now() - claim.mtimeMs < ABANDONED_AFTER_MS) return true;
    const drafts = names.filter((other) => other.startsWith(".") && other.endsWith(`.${pid}.tmp`));
    for (const left of [...drafts, name]) rmSync(join(folder, left), { force: true });
    return false;
  });
}

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "EPERM";
  }
}

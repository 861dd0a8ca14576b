import { randomUUID } from "node:crypto";
import { mkdirSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileProblem } from "../../../base/files/file-problem.js";

/** Only a name, since placeholders are filled in long before a job starts, and it may never start. */
export function nameTempDir(): string {
  return join(realpathSync.native(tmpdir()), `mcp-workbench-${randomUUID()}`);
}

/** Runs `work` while the folder exists. */
export async function withTempDir<T>(folder: string | undefined, work: () => Promise<T>): Promise<T> {
  if (folder === undefined) return work();
  try {
    mkdirSync(folder, { mode: 0o700 });
  } catch (error) {
    throw fileProblem("write", folder, error);
  }
  const remove = (): void => {
    try {
      rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
    } catch {
      // A folder that cannot be deleted is no reason to lose the run's report.
    }
  };
  // A second Ctrl-C ends the process without waiting.
  process.on("exit", remove);
  try {
    return await work();
  } finally {
    process.off("exit", remove);
    remove();
  }
}

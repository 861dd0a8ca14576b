import { randomUUID } from "node:crypto";
import { mkdirSync, realpathSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileProblem } from "../../../base/files/file-problem.js";
import { removeAtExit } from "../../../base/files/temp-folder.js";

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
  const remove = removeAtExit(folder);
  try {
    return await work();
  } finally {
    remove();
  }
}

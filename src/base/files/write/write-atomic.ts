import { renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { fileProblem } from "../file-problem.js";
import { isStream, realPath, redirectedTo } from "../real-path.js";
import { makeFolder } from "./make-folder.js";
import { retryWhileLocked } from "./while-locked.js";

/** Leaves the old file or the new one, never a part. Creates folders, follows links and keeps the file's mode, unless given one. */
export function writeAtomic(file: string, content: string | Uint8Array, mode?: number): void {
  writeAtomicIf(() => true, file, content, mode);
}

/** `writeAtomic` that asks at the last moment whether the old file may go. Returns the answer. */
export function writeAtomicIf(
  mayReplace: () => boolean,
  file: string,
  content: string | Uint8Array,
  mode?: number,
): boolean {
  try {
    if (isStream(file)) {
      writeFileSync(redirectedTo(file) ?? file, content);
      return true;
    }
    const path = realPath(file);
    makeFolder(dirname(path));
    return replace(path, content, mode ?? statSync(path, { throwIfNoEntry: false })?.mode, mayReplace);
  } catch (error) {
    throw fileProblem("write", file, error);
  }
}

/** Where a file is put together before it takes its name. */
export function draftOf(file: string): string {
  return join(dirname(file), `.${basename(file).slice(0, 50)}.${process.pid}.tmp`);
}

function replace(
  file: string,
  content: string | Uint8Array,
  mode: number | undefined,
  mayReplace: () => boolean,
): boolean {
  const draft = draftOf(file);
  try {
    // A draft that is already there would keep its own mode, or be a link that leads elsewhere.
    rmSync(draft, { force: true });
    writeFileSync(draft, content, { mode, flag: "wx" });
    return retryWhileLocked(() => {
      const isWanted = mayReplace();
      if (isWanted) renameSync(draft, file);
      else rmSync(draft);
      return isWanted;
    });
  } catch (error) {
    rmSync(draft, { force: true });
    throw error;
  }
}

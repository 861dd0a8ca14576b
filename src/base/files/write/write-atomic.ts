import { mkdirSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { fileProblem } from "../file-problem.js";
import { isStream, kindOf, realPath, redirectedTo } from "../paths.js";
import { retryWhileLocked } from "./while-locked.js";

/** Never leaves a partial file. Creates folders, follows links, and keeps the file's mode unless one is given. */
export function writeAtomic(file: string, content: string | Uint8Array, mode?: number): void {
  writeAtomicIf(() => true, file, content, mode);
}

/** `writeAtomic` with a last-moment check that the old file may be replaced. Returns the result of that check. */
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

/** The temporary file that is written and then renamed. */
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
    // A leftover temporary file would keep its own mode, or could be a link to somewhere else.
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

/** Makes a folder and its parents. Node's `recursive` tries for ever where the system answers ENOENT, as /proc does. */
export function makeFolder(folder: string): void {
  if (kindOf(folder) === "folder") return;
  if (dirname(folder) !== folder) makeFolder(dirname(folder));
  try {
    mkdirSync(folder);
  } catch (error) {
    // Another process may have made it meanwhile.
    if (kindOf(folder) !== "folder") throw error;
  }
}

import { mkdirSync, realpathSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { fileProblem } from "./file-problem.js";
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
    mkdirSync(dirname(file), { recursive: true });
    const existing = statSync(file, { throwIfNoEntry: false });
    // A device or a pipe, such as /dev/stdout, must be written to and not replaced.
    if (!existing || existing.isFile()) {
      return replace(existing ? realpathSync(file) : file, content, mode ?? existing?.mode, mayReplace);
    }
    writeFileSync(file, content);
    return true;
  } catch (error) {
    throw fileProblem("write", file, error);
  }
}

function replace(
  file: string,
  content: string | Uint8Array,
  mode: number | undefined,
  mayReplace: () => boolean,
): boolean {
  const draft = join(dirname(file), `.${basename(file).slice(0, 50)}.${process.pid}.tmp`);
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

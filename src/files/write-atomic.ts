import { mkdirSync, realpathSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { fileProblem } from "./file-problem.js";

/** Leaves the old file or the new one, never a part. Creates folders, follows links and keeps the file's mode, unless given one. */
export function writeAtomic(file: string, content: string, mode?: number): void {
  try {
    mkdirSync(dirname(file), { recursive: true });
    const existing = statSync(file, { throwIfNoEntry: false });
    // A device or a pipe, such as /dev/stdout, must be written to and not replaced.
    if (existing && !existing.isFile()) writeFileSync(file, content);
    else replace(existing ? realpathSync(file) : file, content, mode ?? existing?.mode);
  } catch (error) {
    throw fileProblem("write", file, error);
  }
}

function replace(file: string, content: string, mode: number | undefined): void {
  const draft = join(dirname(file), `.${basename(file).slice(0, 50)}.${process.pid}.tmp`);
  try {
    // A draft that is already there would keep its own mode, or be a link that leads elsewhere.
    rmSync(draft, { force: true });
    writeFileSync(draft, content, { mode, flag: "wx" });
    renameSync(draft, file);
  } catch (error) {
    rmSync(draft, { force: true });
    throw error;
  }
}

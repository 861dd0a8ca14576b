import { realpathSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { kindOf } from "../../files/kind-of.js";
import { usageProblem } from "../../report/problem.js";

/** Before any tool is called, since a call cannot be taken back and its receipt would be lost. */
export function refuseUnwritable(file: string): void {
  if (kindOf(file) === "folder") throw usageProblem(`Cannot write ${file}: it is a folder.`);
  let parent = dirname(file);
  while (kindOf(parent) === undefined && dirname(parent) !== parent) parent = dirname(parent);
  if (kindOf(parent) !== "folder") throw usageProblem(`Cannot write ${file}: ${parent} is not a folder.`);
}

export function refuseSameFile(files: string[]): void {
  const real = files.map(realPath);
  const repeated = files.find((_, index) => real.indexOf(real[index] ?? "") !== index);
  if (repeated !== undefined) throw usageProblem(`Two of the paths name the same file: ${repeated}.`);
}

/** Follows links as far as the path exists. */
function realPath(file: string): string {
  const path = resolve(file);
  return kindOf(path) !== undefined || dirname(path) === path
    ? realpathSync(path)
    : join(realPath(dirname(path)), basename(path));
}

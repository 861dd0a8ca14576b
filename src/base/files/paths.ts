import { existsSync, lstatSync, readlinkSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, join, resolve, sep } from "node:path";

/** The real path that a write to `file` would go to, whether or not it exists. */
export function realPath(file: string): string {
  if (statSync(file, { throwIfNoEntry: false })) return realpathSync.native(file);
  if (dirname(file) === file) return resolve(file);
  const folder = existsSync(dirname(file)) ? realpathSync.native(dirname(file)) : realPath(dirname(file));
  const isLink = lstatSync(file, { throwIfNoEntry: false })?.isSymbolicLink();
  return isLink ? realPath(resolve(folder, readlinkSync(file))) : join(folder, basename(file));
}

/** The nearest path above `file` that exists. */
export function nearestAbove(file: string): string {
  const folder = dirname(file);
  return existsSync(folder) || folder === file ? folder : nearestAbove(folder);
}

/** Whether `file` is a device, a pipe or one of our own descriptors. Those are written to, and never replaced. */
export function isStream(file: string): boolean {
  const stats = statSync(file, { throwIfNoEntry: false });
  return stats !== undefined && !stats.isDirectory() && (!stats.isFile() || redirectedTo(file) !== undefined);
}

/** The descriptor behind a name such as /dev/stdout, if the shell sent it to a file. Opening that anew would empty it. */
export function redirectedTo(file: string): number | undefined {
  const [, name, number] = /^\/(?:dev|proc\/self)\/(?:std(out|err)|fd\/(\d+))$/.exec(file) ?? [];
  if (!(name ?? number) || !statSync(file, { throwIfNoEntry: false })?.isFile()) return undefined;
  return name ? (name === "out" ? 1 : 2) : Number(number);
}

/** The same spelling on every system, for a path that names something in a report or an answer. */
export function withSlashes(path: string): string {
  return path.replaceAll(sep, "/");
}

export function kindOf(path: string): "file" | "folder" | undefined {
  try {
    return statSync(path).isDirectory() ? "folder" : "file";
  } catch {
    return undefined;
  }
}

import { existsSync, realpathSync } from "node:fs";
import { isAbsolute, relative, sep } from "node:path";

/** `file` with forward slashes and relative to `root`, or undefined if it lies outside. No link is followed. */
export function pathUnder(root: string, file: string): string | undefined {
  const path = relative(root, file);
  const steps = path.split(sep);
  return steps[0] === ".." || isAbsolute(path) ? undefined : steps.join("/");
}

/** `pathUnder` for paths that may go through a symlink, like /tmp on macOS, or a short name on Windows. Not a security check. */
export function anyPathUnder(root: string, file: string): string | undefined {
  return (
    pathUnder(root, file) ??
    (existsSync(root) && existsSync(file) ? pathUnder(realpathSync.native(root), realpathSync.native(file)) : undefined)
  );
}

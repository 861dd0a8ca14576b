import { symlinkSync } from "node:fs";
import type { TestContext } from "vitest";
import { kindOf } from "../../src/base/files/paths.js";
import { need } from "./needs.js";

export const IS_WINDOWS = process.platform === "win32";

const ON_WINDOWS = {
  sh: "Windows has no POSIX shell",
  signals: "a process on Windows can neither catch nor die of another's signal",
  modes: "files on Windows have no modes",
  devices: "Windows has no /dev and no /proc",
  closing: "Node on Windows cannot close its standard streams",
  replacing: "Windows cannot replace a file that is open",
};

/** On Windows, skips the rest of the test. What came before it still counts. */
export function needPosix(context: TestContext, what: keyof typeof ON_WINDOWS): void {
  if (IS_WINDOWS) context.skip(ON_WINDOWS[what]);
}

/** Makes a symbolic link. Windows lets anyone link to a folder, but to a file only with a right. */
export function symlink(context: TestContext, target: string, path: string): void {
  try {
    symlinkSync(target, path, kindOf(target) === "folder" ? "junction" : "file");
  } catch (error) {
    if (!IS_WINDOWS || error.code !== "EPERM") throw error;
    need(context, undefined, "this account may not make symbolic links");
  }
}

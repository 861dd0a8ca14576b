import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import type { TestContext } from "vitest";

/** Returns what a test needs from outside, or skips the test with the reason. With MCPWB_NO_SKIP set, it fails. */
export function need<T>(context: TestContext, found: T | undefined, reason: string): T {
  if (found !== undefined) return found;
  if (process.env.MCPWB_NO_SKIP) throw new Error(`This test may not be skipped here: ${reason}`);
  return context.skip(reason);
}

export function onPath(...names: string[]): string | undefined {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const ending = process.platform === "win32" ? ".exe" : "";
  return names.flatMap((name) => folders.map((folder) => join(folder, name + ending))).find((path) => existsSync(path));
}

import { mkdirSync, mkdtempSync, readFileSync, realpathSync, writeFileSync } from "node:fs";
import { rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { onTestFinished } from "vitest";

/** A folder with these files, removed when the test ends. */
export function scratch(files: Record<string, string | Uint8Array> = {}) {
  // Only the native function spells out Windows's short names, such as RUNNER~1.
  const dir = realpathSync.native(mkdtempSync(join(tmpdir(), "mcpwb-")));
  // Windows keeps a folder until the last process that works in it has gone.
  onTestFinished(() => rm(dir, { recursive: true, force: true, maxRetries: 15 }));
  const path = (name: string) => join(dir, name);
  const write = (name: string, content: string | Uint8Array) => {
    mkdirSync(dirname(path(name)), { recursive: true });
    writeFileSync(path(name), content);
    return path(name);
  };
  for (const [name, content] of Object.entries(files)) write(name, content);
  return { dir, path, write, read: (name: string) => readFileSync(path(name), "utf8") };
}

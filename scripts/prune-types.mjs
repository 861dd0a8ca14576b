import { readdirSync, readFileSync, rmSync } from "node:fs";
import { dirname, resolve } from "node:path";

/** tsc writes a declaration for every file that the library runs. Users need only those that its API names. */
export function pruneTypes(folder, entry) {
  const kept = new Set([resolve(folder, entry)]);
  for (const file of kept) {
    for (const [, path] of readFileSync(file, "utf8").matchAll(/(?:from |import\(?\s?)"(\.[^"]+)\.js"/g))
      kept.add(resolve(dirname(file), `${path}.d.ts`));
  }
  const isNeeded = (path) => [...kept].some((file) => file.startsWith(path));
  for (const name of readdirSync(folder, { recursive: true })) {
    if (!isNeeded(resolve(folder, name))) rmSync(resolve(folder, name), { recursive: true, force: true });
  }
}

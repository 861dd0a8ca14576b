import { type FSWatcher, readdirSync, watch } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { kindOf } from "./kind-of.js";

const PASSED_OVER = /^(?:\..+|node_modules|__pycache__|venv|site-packages|target|obj|vendor|coverage)$/;
// Each folder costs a watch, and systems allow only so many.
const MOST_FOLDERS = 2000;

/** Watches files and folder trees. Node's own recursive watch would go into node_modules. */
export class TreeWatcher {
  readonly #watchers = new Map<string, FSWatcher>();
  readonly #trees = new Set<string>();
  readonly #files = new Set<string>();

  constructor(
    private readonly onChange: (file: string) => void,
    private readonly onFailure: (folder: string, reason: string) => void,
  ) {}

  add(path: string): void {
    const absolute = resolve(path);
    if (kindOf(absolute) === "folder") return void this.#addTree(absolute);
    // The folder is watched, since editors save by replacing the file.
    this.#files.add(absolute);
    this.#watch(dirname(absolute));
  }

  close(): void {
    for (const watcher of this.#watchers.values()) watcher.close();
  }

  #addTree(root: string, onFile?: (file: string) => void): void {
    const queue = [root];
    // Breadth first, so that a tree that is too large loses only its deepest parts.
    for (const folder of queue) {
      if (this.#trees.has(folder) || !this.#watch(folder)) continue;
      this.#trees.add(folder);
      try {
        for (const entry of readdirSync(folder, { withFileTypes: true })) {
          if (!entry.isDirectory()) onFile?.(join(folder, entry.name));
          else if (!PASSED_OVER.test(entry.name)) queue.push(join(folder, entry.name));
        }
      } catch {
        // It went away, or cannot be read. Its parent still reports that.
      }
    }
  }

  #watch(folder: string): boolean {
    if (this.#watchers.has(folder)) return true;
    try {
      if (this.#watchers.size >= MOST_FOLDERS) throw new Error(`there are more than ${MOST_FOLDERS} folders`);
      const watcher = watch(folder, (_, name) => name && this.#onEvent(join(folder, name)));
      this.#watchers.set(
        folder,
        watcher.on("error", () => this.#forget(folder)),
      );
      return true;
    } catch (error) {
      this.onFailure(folder, (error as Error).message);
      return false;
    }
  }

  #onEvent(path: string): void {
    const isInTree = this.#trees.has(dirname(path));
    const kind = kindOf(path);
    // A build may remove its folder and make it again, which needs a new watch.
    if (kind !== "file" && this.#watchers.has(path)) this.#forget(path);
    if (kind === "folder") {
      // Its files may have been written before its watch began.
      if (isInTree && !PASSED_OVER.test(basename(path))) this.#addTree(path, this.onChange);
    } else if (isInTree || this.#files.has(path)) {
      this.onChange(path);
    }
  }

  #forget(folder: string): void {
    for (const [path, watcher] of this.#watchers) {
      if (path !== folder && !path.startsWith(join(folder, "/"))) continue;
      watcher.close();
      this.#watchers.delete(path);
      this.#trees.delete(path);
    }
  }
}

import { type Dirent, readdirSync, statSync } from "node:fs";
import { join, relative } from "node:path";
import { kindOf } from "../../../base/files/paths.js";
import { launchOf } from "../../../wire/target/launch-of.js";
import type { Target } from "../../../wire/target/target.js";
import { NOT_SOURCE_FOLDER, SOURCE, scriptsOf, sourcesOf } from "../../../wire/target/target-files.js";

// A server may be started in the home folder. The nearest entries are looked at first.
const MOST_ENTRIES = 10_000;

/** The source files of a server that we have started, as they were then. */
export class SourceStamps {
  readonly #stamps: Map<string, Stamp>;
  /** A file that appears during a call is the server's own work, and restarting for it would lose its state. */
  readonly #written = new Set<string>();
  #busyUntil = Date.now();

  constructor(private readonly target: Target) {
    this.#stamps = stampsOf(target);
  }

  callEnded(): void {
    this.#busyUntil = Date.now();
  }

  /** The files that have been edited, added or removed since. */
  changed(): string[] {
    const now = stampsOf(this.target);
    const edited = [...this.#stamps].filter(
      ([file, stamp]) => String(now.get(file) ?? stampOf(file)) !== String(stamp),
    );
    const added = [...now].filter(([file, [changedAt]]) => {
      if (this.#stamps.has(file)) return false;
      if (Math.floor(changedAt) <= this.#busyUntil) this.#written.add(file);
      return !this.#written.has(file);
    });
    return [...edited, ...added].map(([file]) => relative(".", file));
  }
}

type Stamp = [changedAt: number, size: number];

function stampsOf(target: Target): Map<string, Stamp> {
  const launch = launchOf(target);
  const roots = launch ? [...scriptsOf(launch), ...sourcesOf(launch)] : [];
  const files = roots.filter((path) => kindOf(path) === "file");
  const folders = new Set(roots.filter((path) => kindOf(path) === "folder"));
  let room = MOST_ENTRIES;
  for (const folder of folders) {
    for (const entry of entriesIn(folder).slice(0, Math.max(0, room))) {
      room--;
      if (!entry.isDirectory() && SOURCE.test(entry.name) && !entry.name.startsWith("."))
        files.push(join(folder, entry.name));
      else if (entry.isDirectory() && !NOT_SOURCE_FOLDER.test(entry.name)) folders.add(join(folder, entry.name));
    }
    if (room <= 0) break;
  }
  return new Map(files.flatMap((file) => stampOf(file).map((stamp) => [file, stamp])));
}

function entriesIn(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch {
    return [];
  }
}

function stampOf(file: string): Stamp[] {
  try {
    const { mtimeMs, size } = statSync(file);
    return [[mtimeMs, size]];
  } catch {
    return [];
  }
}

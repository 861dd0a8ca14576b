import { existsSync, statSync } from "node:fs";
import { join } from "node:path";
import { FileGuard } from "../files/guard.js";
import { readText } from "../files/read-text.js";
import { parseJson, stringifyJson } from "../json/codec.js";
import { diffJson, formatDiff } from "../json/diff.js";
import type { Json } from "../json/value.js";
import { messageOf } from "../report/problem.js";
import type { AssertionResult } from "../report/report.js";
import { plural } from "../text/escape.js";

export const DEFAULT_SNAPSHOTS_DIR = join(".mcp-workbench", "snapshots");

// A colon would write a hidden stream of another file, and a device's name to that device.
const RESERVED_ON_WINDOWS = /[<>:"|?*]|(?<=^|[\\/])(?:con|prn|aux|nul|com\d|lpt\d)(?=$|[.\\/])/i;

export interface SnapshotOptions {
  snapshotsDir?: string;
  /** Overwrite baselines in place of comparing with them. */
  updateSnapshots?: boolean;
  /** A missing baseline fails in place of being written. By default, whether the variable CI is set. */
  ci?: boolean;
}

type Verdict = Omit<AssertionResult, "assertion"> & { isPending?: boolean };

/** The baselines of one run. */
export class SnapshotStore {
  /** Baselines written because of `updateSnapshots`. */
  updated = 0;
  readonly #written = new Set<string>();
  /** The first file of each name, whatever its case. */
  readonly #spellings = new Map<string, string>();

  constructor(private readonly options: SnapshotOptions & { isReadOnly?: boolean }) {}

  /**
   * `comparable` leaves out and masks what a baseline must not hold. It is applied to both sides.
   * Without `mayWrite`, a baseline that is due to be written gives a pending failure.
   */
  check(name: string, result: Json, comparable: (value: Json) => Json, mayWrite = false): Verdict {
    const fault = snapshotNameFault(name);
    if (fault) return { passed: false, message: fault };
    const { snapshotsDir = DEFAULT_SNAPSHOTS_DIR, updateSnapshots, ci = isCi(process.env) } = this.options;
    const file = join(snapshotsDir, `${name}.json`);
    const twin = this.#spellings.get(file.toLowerCase()) ?? file;
    this.#spellings.set(file.toLowerCase(), twin);
    if (twin !== file && isSameFile(twin, file)) {
      const help = "Give the snapshots names that differ in more than case.";
      return { passed: false, message: `The snapshots ${twin} and ${file} are one file on this disk.`, help };
    }
    const actual = comparable(result);
    const isNew = !existsSync(file);
    if (isNew && this.options.isReadOnly)
      return { passed: false, actual, message: `The snapshot ${file} is missing.`, help: "Write it with run first." };
    if (isNew && ci && !updateSnapshots) {
      const help = "Run the suite outside CI, or with --update-snapshots, and commit the file.";
      return { passed: false, actual, message: `The snapshot ${file} is missing, and none is written in CI.`, help };
    }
    // A second assertion on the same file is compared with the first, or the next run would fail.
    if (isNew || (updateSnapshots && !this.#written.has(file))) {
      if (!mayWrite)
        return {
          passed: false,
          isPending: true,
          message: `The snapshot ${file} was not written, since the test failed.`,
        };
      new FileGuard().write(file, "unknown", `${stringifyJson(actual, 2)}\n`);
      this.#written.add(file);
      if (updateSnapshots) this.updated++;
      return { passed: true, actual, message: `Wrote the snapshot ${file}.` };
    }
    return this.#compare(file, actual, comparable);
  }

  #compare(file: string, actual: Json, comparable: (value: Json) => Json): Verdict {
    let stored: Json;
    try {
      stored = parseJson(readText(file));
    } catch (error) {
      const help = "It was left as it is. Repair it, or replace it with --update-snapshots.";
      return { passed: false, actual, message: `The snapshot ${file} is corrupt: ${messageOf(error)}`, help };
    }
    const expected = comparable(stored);
    const differences = diffJson(expected, actual);
    if (differences.length === 0) return { passed: true, actual };
    return {
      passed: false,
      actual,
      expected,
      message: `The result differs from the snapshot ${file} in ${plural(differences.length, "place")}.`,
      diff: formatDiff(differences, "baseline"),
      help: this.#written.has(file)
        ? "This run wrote that file from another result. Give each snapshot a name of its own, or use ignorePaths."
        : "If the change is meant, run with --update-snapshots.",
    };
  }
}

export function snapshotNameFault(name: string, platform: NodeJS.Platform = process.platform): string | undefined {
  const leavesFolder = /^[\\/]|^[a-z]:[\\/]|\0/i.test(name) || name.split(/[\\/]/).includes("..");
  if (leavesFolder) return `The snapshot name "${name}" would lead outside the snapshots folder.`;
  const [reserved] = (platform === "win32" && RESERVED_ON_WINDOWS.exec(name)) || [];
  return reserved && `The snapshot name "${name}" cannot name a file on Windows, because of the "${reserved}".`;
}

function isSameFile(one: string, other: string): boolean {
  const [a, b] = [one, other].map((file) => statSync(file, { bigint: true, throwIfNoEntry: false }));
  return a !== undefined && a.ino === b?.ino && a.dev === b.dev;
}

function isCi({ CI }: NodeJS.ProcessEnv): boolean {
  return CI !== undefined && !["", "0", "false"].includes(CI.toLowerCase());
}

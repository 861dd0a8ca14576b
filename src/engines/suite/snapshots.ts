import { existsSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { readText } from "../../base/files/read-text.js";
import { FileGuard } from "../../base/files/write/guard.js";
import { parseJson, stringifyJson } from "../../base/json/codec.js";
import type { Difference } from "../../base/json/diff.js";
import { formatSteps } from "../../base/json/steps.js";
import type { Json } from "../../base/json/value.js";
import { valueAt } from "../../base/json/value.js";
import { advice } from "../../base/report/advice.js";
import { messageOf } from "../../base/report/problem.js";
import type { AssertionResult } from "../../base/report/report.js";
import { stored } from "../../base/secrets/boundary.js";
import type { Redactor } from "../../base/secrets/redact.js";
import { fillMasks, maskedPaths } from "../../base/secrets/stored-masks.js";
import { plural } from "../../base/text/escape.js";
import { diffThroughText, opened } from "./json-text.js";
import { maskedDiff } from "./masked-diff.js";
import { couldBeSnapshot, nameInSuite, SnapshotOwners } from "./snapshot-files.js";

export const DEFAULT_SNAPSHOTS_DIR = join(".mcp-workbench", "snapshots");

// On Windows a colon writes to an alternate data stream, and a device name writes to that device.
const RESERVED_ON_WINDOWS = /[<>:"|?*]|(?<=^|[\\/])(?:con|prn|aux|nul|com\d|lpt\d)(?=$|[.\\/])/i;

const MOST_PLACES_NAMED = 10;

export interface SnapshotOptions {
  snapshotsDir?: string;
  /** Overwrite snapshots instead of comparing with them. */
  updateSnapshots?: boolean;
  /** Fail on a missing snapshot instead of writing it. By default, whether the variable CI is set. */
  ci?: boolean;
}

export interface Comparison {
  result: Json;
  /** Strips what is not compared, from both sides. */
  comparable(value: Json): Json;
  /** Better advice on these differences than to update the snapshot, if there is any. */
  advise?(differences: Difference[]): string | undefined;
  redactor: Redactor;
}

type SnapshotResult = Omit<AssertionResult, "assertion"> & { isPending?: boolean };

/** The snapshots of one run. */
export class SnapshotStore {
  /** Snapshots written because of `updateSnapshots`. */
  updated = 0;
  readonly #written = new Set<string>();
  /** The first file of each name, whatever its case. */
  readonly #spellings = new Map<string, string>();

  readonly #owners: SnapshotOwners;

  constructor(
    private readonly options: SnapshotOptions & { isReadOnly?: boolean },
    suiteFiles: readonly string[] = [],
  ) {
    this.#owners = new SnapshotOwners(suiteFiles);
  }

  /** Gives `check` the name of a test's snapshot. That is its id, unless another suite would share the file. */
  async ofTest(
    suiteFile: string,
    id: string,
    writtenId: string,
    check: (name: string) => SnapshotResult,
  ): Promise<SnapshotResult> {
    const own = nameInSuite(suiteFile, id);
    if (existsSync(this.#fileOf(own))) return check(own);
    const findOther = (): Promise<string | undefined> => this.#owners.find(suiteFile, [id, writtenId]);
    if (this.options.updateSnapshots || !existsSync(this.#fileOf(id))) return check((await findOther()) ? own : id);
    const comparison = check(id);
    // The file does not say which suite owns it, and a new snapshot could hide a real change.
    const other = comparison.diff && (await findOther());
    if (!other) return comparison;
    const help = advice`The file may belong to ${other}, which uses the same name. If this result is right, {updateSnapshots} gives it a file of its own.`;
    return { ...comparison, help };
  }

  #fileOf(name: string): string {
    return join(this.options.snapshotsDir ?? DEFAULT_SNAPSHOTS_DIR, `${name}.json`);
  }

  /** Without `mayWrite`, a snapshot that needs writing gives a pending failure. */
  check(name: string, comparison: Comparison, mayWrite = false): SnapshotResult {
    const { result, comparable, redactor } = comparison;
    const fault = snapshotNameFault(name);
    if (fault) return { passed: false, message: fault };
    const { snapshotsDir = DEFAULT_SNAPSHOTS_DIR, updateSnapshots, ci = isCi(process.env) } = this.options;
    const file = this.#fileOf(name);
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
      const help = `Run the suite outside CI${advice`, or with {updateSnapshots}`}, and commit the file.`;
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
      const guard = new FileGuard();
      guard.check(file, "unknown");
      const isInOwnFolder = resolve(snapshotsDir) === resolve(DEFAULT_SNAPSHOTS_DIR);
      if (!isNew && !couldBeSnapshot(readText(file), actual, isInOwnFolder)) {
        const help = "Give the snapshot another name or folder, or delete this file first.";
        return { passed: false, message: `Cannot write ${file}: it exists, and is not a result snapshot.`, help };
      }
      guard.write(file, "unknown", `${stringifyJson(stored(actual, redactor), 2)}\n`);
      this.#written.add(file);
      if (updateSnapshots) this.updated++;
      return { passed: true, actual, message: `Wrote the snapshot ${file}.` };
    }
    return this.#compare(file, actual, comparison);
  }

  #compare(file: string, actual: Json, { result, comparable, advise, redactor }: Comparison): SnapshotResult {
    let snapshot: Json;
    try {
      snapshot = parseJson(readText(file));
    } catch (error) {
      const help = `It was left as it is. Repair it${advice`, or replace it with {updateSnapshots}`}.`;
      return { passed: false, actual, message: `The snapshot ${file} is corrupt: ${messageOf(error)}`, help };
    }
    // A mask in the place of a number spoils JSON text, so masks are also filled in before a path enters it.
    const expected = fillMasks(comparable(fillMasks(snapshot, result)), actual);
    const differences = realDifferences(expected, actual, redactor);
    if (differences.length === 0) return { passed: true, actual, message: notCompared(comparable(snapshot)) };
    return {
      passed: false,
      actual,
      expected,
      message: `The result differs from the snapshot ${file} in ${plural(differences.length, "place")}.`,
      diff: maskedDiff(differences, "baseline", redactor),
      help: this.#written.has(file)
        ? "This run wrote that file from another result. Give each snapshot a name of its own, or use matchers."
        : (advise?.(differences) ?? advice`If the change is meant, run with {updateSnapshots}.`),
    };
  }
}

/** A mask matches one value. It matches several words only where the result has a secret of several words. */
function realDifferences(expected: Json, actual: Json, redactor: Redactor): Difference[] {
  const differences = diffThroughText(expected, actual);
  if (differences.length === 0) return differences;
  const asStored = stored(actual, redactor.masking);
  const forms = [asStored, opened(asStored)];
  return differences.filter(
    ({ steps, before }) => before === undefined || forms.every((form) => before !== valueAt(form, ...steps)),
  );
}

function notCompared(snapshot: Json): string | undefined {
  const places = maskedPaths(snapshot).map((steps) => formatSteps(steps));
  if (places.length === 0) return undefined;
  const more = places.length > MOST_PLACES_NAMED ? ` and ${places.length - MOST_PLACES_NAMED} more` : "";
  return `Masked in the snapshot, and so not compared: ${places.slice(0, MOST_PLACES_NAMED).join(", ")}${more}.`;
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

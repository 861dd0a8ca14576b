import { existsSync, mkdirSync, rmdirSync, statSync } from "node:fs";
import { join, resolve, sep } from "node:path";
import { advice } from "../../report/advice.js";
import { isProblem, Problem, usageProblem } from "../../report/problem.js";
import { fileProblem } from "../file-problem.js";
import { isStream, kindOf, nearestAbove, realPath } from "../paths.js";
import { kindOfContent, nameOfKind, type OutputKind } from "./output-kinds.js";
import { draftOf, writeAtomic } from "./write-atomic.js";

/** What an output may replace, besides an empty file. */
export type Replaces =
  /** An earlier output of the same kind. */
  | OutputKind
  /** For a file that people go on to edit. `refusal` says how to allow it. */
  | { overwrite: boolean | undefined; refusal?: string }
  /** For a format that we do not know, such as a plugin's: any file that is not known to be worth keeping. */
  | "unknown";

const KEPT: OutputKind[] = ["suite", "contract", "baseline", "breakbenchBaseline", "trace", "probeTrace"];

/** The files of one command. It refuses an output that would destroy an input, another output or a file of another kind. */
export class FileGuard {
  readonly #inputs = new Set<string>();
  readonly #outputs = new Map<string, { file: string; replaces: Replaces }>();

  /** Registers files that the command or its server reads. Arguments that are not files are ignored. */
  reads(...files: (string | undefined)[]): this {
    const known = this.#inputs.size;
    for (const identity of files.map(identityOf)) if (identity) this.#inputs.add(identity);
    if (this.#inputs.size > known) for (const { file } of this.#outputs.values()) this.#refuseInput(file);
    return this;
  }

  /** Call this before the work starts, so that it fails early. Returns a write function, which checks again. */
  claim(file: string, replaces: Replaces): (content: string | Uint8Array) => void {
    this.check(file, replaces);
    if (replaces !== "unknown") tryFolder(file);
    return (content) => this.write(file, replaces, content);
  }

  /** Replaces the file in one step, or throws why it must stay. */
  write(file: string, replaces: Replaces, content: string | Uint8Array): void {
    this.check(file, replaces);
    writeAtomic(file, content);
  }

  check(file: string, replaces: Replaces): void {
    if (file === "") throw usageProblem("The name of a file to write is empty.");
    const folder = nearestAbove(file);
    if (kindOf(folder) === "file") throw refusal(file, `${folder} is not a folder`);
    try {
      if (isStream(file)) return;
      this.#refuseInput(file);
      const path = realPath(file);
      const other = this.#outputs.get(path) ?? { file, replaces };
      if (JSON.stringify(other.replaces) !== JSON.stringify(replaces)) {
        throw usageProblem(`Two outputs name the same file: ${file}.`, "Give each a file of its own.");
      }
      refuseContent(file, path, replaces);
      this.#outputs.set(path, other);
    } catch (error) {
      throw isProblem(error) ? error : fileProblem("write", file, error);
    }
  }

  #refuseInput(file: string): void {
    if (this.#inputs.has(identityOf(file) ?? ""))
      throw refusal(file, "this command reads the same file", "Name another file.");
  }
}

function refuseContent(file: string, path: string, replaces: Replaces): void {
  const stats = statSync(path, { throwIfNoEntry: false });
  const isFolder = stats?.isDirectory() || file.endsWith("/") || file.endsWith(sep);
  if (isFolder && replaces !== "unknown") throw refusal(file, "it is a folder");
  if (!stats?.isFile() || (typeof replaces === "object" && replaces.overwrite)) return;
  const found = kindOfContent(path, stats.size);
  if (found === "blank" || found === replaces) return;
  if (typeof replaces === "object") {
    throw usageProblem(`${file} already exists.`, replaces.refusal ?? advice`To replace it, add {overwrite}.`);
  }
  const help = "Name another file, or delete this one first.";
  if (replaces !== "unknown") {
    throw refusal(
      file,
      `${found ? `it is ${nameOfKind(found)},` : "it exists, and is"} not ${nameOfKind(replaces)}`,
      help,
    );
  }
  if (found && KEPT.includes(found)) throw refusal(file, `it is ${nameOfKind(found)}`, help);
}

/** The only way to know that a folder is writable is to try. Missing folders are created along with the file. */
function tryFolder(file: string): void {
  try {
    if (isStream(file)) return;
    const trial = draftOf(join(nearestAbove(realPath(file)), Math.random().toString(36)));
    mkdirSync(trial);
    rmdirSync(trial);
  } catch (error) {
    throw fileProblem("write", file, error);
  }
}

/** An identity shared by every link to a regular file and every spelling of its path. */
function identityOf(file: string | undefined): string | undefined {
  if (!file || !existsSync(file)) return undefined;
  const stats = statSync(file, { bigint: true });
  // Some network drives have no inode numbers.
  return stats.isFile() ? `${stats.dev}:${stats.ino || resolve(file)}` : undefined;
}

function refusal(file: string, why: string, help?: string): Problem {
  return new Problem({ code: "file", message: `Cannot write ${file}: ${why}.`, help });
}

import { lstatSync, realpathSync } from "node:fs";
import { dirname, relative, resolve, sep } from "node:path";
import { fileProblem } from "../../base/files/file-problem.js";
import { pathUnder } from "../../base/files/path-under.js";
import { Problem } from "../../base/report/problem.js";

/** The folder in which the UI was started. The app can name no file outside it. */
export class Project {
  readonly root: string;

  constructor(folder: string) {
    this.root = realpathSync(folder);
  }

  /** The absolute path of a file that the app names. It need not exist. Links are resolved before it is checked. */
  resolve(path: string): string {
    const file = resolve(this.root, path);
    if (this.#holds(file) && this.#holds(realAncestor(file, path))) return file;
    throw new Problem({
      code: "file",
      message: `${path} is outside the project folder, ${this.root}.`,
      help: "Start mcp-workbench ui in a folder that holds it.",
    });
  }

  /** A path as the app shows and names it: relative, with forward slashes. */
  nameOf(file: string): string {
    return relative(this.root, resolve(this.root, file)).replaceAll(sep, "/");
  }

  #holds(file: string): boolean {
    return pathUnder(this.root, file) !== undefined;
  }
}

/** Where the file, or the nearest folder above it that exists, really is. A link that leads nowhere is an error. */
function realAncestor(file: string, name: string): string {
  try {
    let existing = file;
    while (!lstatSync(existing, { throwIfNoEntry: false })) existing = dirname(existing);
    return realpathSync(existing);
  } catch (error) {
    throw fileProblem("read", name, error);
  }
}

import { mkdirSync } from "node:fs";
import { dirname } from "node:path";
import { kindOf } from "../kind-of.js";

/** Makes a folder and its parents. Node's `recursive` tries for ever where the system answers ENOENT, as /proc does. */
export function makeFolder(folder: string): void {
  if (kindOf(folder) === "folder") return;
  if (dirname(folder) !== folder) makeFolder(dirname(folder));
  try {
    mkdirSync(folder);
  } catch (error) {
    // Another process may have made it meanwhile.
    if (kindOf(folder) !== "folder") throw error;
  }
}

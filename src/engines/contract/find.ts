import { glob } from "tinyglobby";
import { readText } from "../../base/files/read-text.js";
import { isProblem } from "../../base/report/problem.js";
import { CONTRACT_FORMATS } from "./formats.js";
import { parseContract } from "./read.js";

/** The absolute paths of the files in a folder that `readContract` can read. */
export async function findContracts(folder: string): Promise<string[]> {
  const ignore = ["**/node_modules/**"];
  const files = await glob("**/*.json", { cwd: folder, absolute: true, followSymbolicLinks: false, ignore });
  return files.filter(isContract).sort();
}

function isContract(file: string): boolean {
  try {
    const text = readText(file);
    // A project is full of other JSON, and most of it need not be parsed.
    const isLikely = CONTRACT_FORMATS.some((format) =>
      [format.mark, format.versionKey].every((key) => text.includes(`"${key}"`)),
    );
    return isLikely && parseContract(text, file) !== undefined;
  } catch (error) {
    if (isProblem(error)) return false;
    throw error;
  }
}

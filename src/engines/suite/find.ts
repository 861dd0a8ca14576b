import { readFileSync } from "node:fs";
import { join, normalize, resolve } from "node:path";
import { kindOf, withSlashes } from "../../base/files/paths.js";
import { encodingOf, readText } from "../../base/files/read-text.js";
import { isProblem, usageProblem } from "../../base/report/problem.js";
import { looksLikeJsonSuite } from "./compat/recognise.js";

const IGNORED = ["**/node_modules/**"];
// Loose on purpose: a suite with a typo in its first line must be reported, not skipped.
const LOOKS_LIKE_SUITE = /^[^#\n]*mcp-workbench\.dev\/|^tests:[\s\S]*\bact:|^[^#\n]*\bact:\s*\{?\s*method:/m;

/** The suites that files, folders and globs name. A folder or glob gives only the files in it that are suites. */
export async function findSuites(paths: readonly string[]): Promise<string[]> {
  const files = new Map<string, string>();
  for (const path of paths) {
    for (const file of await expand(path))
      if (!files.has(resolve(file))) files.set(resolve(file), withSlashes(normalize(file)));
  }
  return [...files.values()];
}

async function expand(path: string): Promise<string[]> {
  const kind = kindOf(path);
  if (kind === "file" || (kind === undefined && !/[*?[{]/.test(path))) return [path];
  const { glob } = await import("tinyglobby");
  const found =
    kind === "folder"
      ? (await glob("**/*.{yaml,yml,json}", { cwd: path, ignore: IGNORED, caseSensitiveMatch: false })).map((file) =>
          withSlashes(join(path, file)),
        )
      : await glob(withSlashes(path), { ignore: IGNORED });
  const suites = found.filter(isSuite).sort();
  if (suites.length > 0) return suites;
  throw usageProblem(
    kind === "folder" ? `There is no suite in the folder ${resolve(path)}.` : `No suite matches ${path}.`,
    "A suite is a YAML file with apiVersion: mcp-workbench.dev/v0alpha1, or a JSON file of mcp-probe or mcp-breakbench. mcp-workbench init writes one.",
  );
}

export function isSuite(file: string): boolean {
  if (!/\.(?:ya?ml|json)$/i.test(file)) return false;
  const isJson = /\.json$/i.test(file);
  try {
    const text = isJson ? roughText(file) : readText(file);
    return looksLikeJsonSuite(text) || (!isJson && LOOKS_LIKE_SUITE.test(text));
  } catch (error) {
    // Unreadable YAML may be a suite, and loading it reports the error. Projects have too much other JSON for that.
    return !isJson && isProblem(error);
  }
}

/** Good enough to know a suite by, even in an encoding for which loading it will fail. */
function roughText(file: string): string {
  const bytes = readFileSync(file);
  return new TextDecoder(encodingOf(bytes)).decode(bytes).replaceAll("\0", "");
}

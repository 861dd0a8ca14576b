import { realpathSync } from "node:fs";
import { dirname, relative, resolve } from "node:path";
import { parseJsonDocument } from "../../../base/files/json-document.js";
import { pathUnder } from "../../../base/files/path-under.js";
import { readText } from "../../../base/files/read-text.js";
import { name, type Shape } from "../../../base/files/shape/shape.js";
import type { Json } from "../../../base/json/value.js";
import { formatLocation, isProblem } from "../../../base/report/problem.js";

const STAY_INSIDE = "A schema file must lie in the suite's folder or below it.";

/** The content of a schema file. It is confined, so that a suite from elsewhere cannot quote the user's other files. */
export const schemaFile: Shape<Json> = name
  .map((path, at) => {
    if (path.split(/[\\/]/).includes("..")) return at.fail(`The path "${path}" holds "..".`, STAY_INSIDE);
    const folder = dirname(resolve(at.reading.document.file));
    const file = resolve(folder, path);
    if (pathUnder(realPath(folder), realPath(file, realPath(folder), path)) === undefined)
      return at.fail(`"${path}" lies outside the suite's folder.`, STAY_INSIDE);
    try {
      const shown = relative(".", file);
      return parseJsonDocument(readText(shown), shown).value;
    } catch (error) {
      if (!isProblem(error)) throw error;
      const { location } = error.data;
      return at.fail(
        error.message,
        location ? `See ${formatLocation(location)}.` : "The path starts at the suite's folder.",
      );
    }
  })
  .describe("A JSON Schema file in the suite's folder or below it.");

/** Resolves links. For a missing file, resolves the part of the path that exists. */
function realPath(path: string, ...otherwise: string[]): string {
  try {
    return realpathSync(path);
  } catch {
    return resolve(path, ...otherwise);
  }
}

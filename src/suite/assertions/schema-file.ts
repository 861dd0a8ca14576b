import { realpathSync } from "node:fs";
import { dirname, isAbsolute, relative, resolve, sep } from "node:path";
import { parseJsonDocument } from "../../files/json-document.js";
import { readText } from "../../files/read-text.js";
import { name, type Shape } from "../../files/shape.js";
import type { Json } from "../../json/value.js";
import { formatLocation, isProblem } from "../../report/problem.js";

const STAY_INSIDE = "A schema file must lie in the suite's folder or below it.";

/** The content of a schema file. It is confined, so that a suite from elsewhere cannot quote the user's other files. */
export const schemaFile: Shape<Json> = name
  .map((path, at) => {
    if (path.split(/[\\/]/).includes("..")) return at.fail(`The path "${path}" holds "..".`, STAY_INSIDE);
    const folder = dirname(resolve(at.reading.document.file));
    const file = resolve(folder, path);
    const fromFolder = relative(realPath(folder), realPath(file, realPath(folder), path));
    if (fromFolder.split(sep)[0] === ".." || isAbsolute(fromFolder))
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

/** Where a path really leads. For one that leads nowhere, the other parts say where it would be. */
function realPath(path: string, ...otherwise: string[]): string {
  try {
    return realpathSync(path);
  } catch {
    return resolve(path, ...otherwise);
  }
}

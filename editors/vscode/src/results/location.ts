import { resolve } from "node:path";
import { Location, Range, Uri } from "vscode";
import type { Location as FileLocation } from "../../../../src/base/report/problem.js";
import { folderFor } from "../cli/cli.js";
import type { SuiteFile } from "../suites/suites.js";

// The editor cuts a range to the line's end.
const WHOLE_LINE = 10_000;

/** A problem with no location, such as a failed start or stray output, is shown on the suite's server. */
export function locationOf(
  location: FileLocation | undefined,
  { uri, outline }: Pick<SuiteFile, "uri" | "outline">,
): Location {
  if (!location) return new Location(uri, lineRange(outline?.server?.line ?? 1));
  const { file, line, column, length = 0 } = location;
  const range = new Range(line - 1, column - 1, line - 1, column - 1 + length);
  return new Location(Uri.file(resolve(folderFor(uri), file)), range);
}

export function lineRange(line: number): Range {
  return new Range(line - 1, 0, line - 1, WHOLE_LINE);
}

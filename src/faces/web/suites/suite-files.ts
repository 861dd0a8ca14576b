import { isProblem, usageProblem } from "../../../base/report/problem.js";
import { findSuites } from "../../../engines/suite/find.js";
import type { Project } from "../project.js";
import type { Workspace } from "../workspace.js";
import { readTextFile, type TextFile, withLineEndsOf, withPlainLineEnds, writeTextFile } from "./text-file.js";

/** A suite for an editor, with `\n` for its line ends. */
export interface OpenedSuite extends TextFile {
  file: string;
}

/** `theirs` is the file's current content, absent if it was deleted. */
export type Saved = { isSaved: true; version: string } | { isSaved: false; theirs?: OpenedSuite };

/** Every suite in the project: those that a search finds, and those that the config names. */
export async function listSuites({ project, config }: Workspace): Promise<string[]> {
  const names = new Set<string>();
  for (const path of [".", ...(config.suites ?? [])]) {
    // Finding no suite is not an error here.
    const found = await findSuites([path]).catch((error) => (isProblem(error, "usage") ? [] : Promise.reject(error)));
    for (const file of found) names.add(project.nameOf(file));
  }
  return [...names].sort();
}

/** Suite text is sent unmasked, so this must not give access to other files, such as `.env`. */
export function suitePath(project: Project, file: string): string {
  if (!/\.(?:ya?ml|json)$/i.test(file)) throw usageProblem(`${file} is not a YAML or JSON file.`);
  return project.resolve(file);
}

/** For a file that we write YAML into. */
export function yamlPath(project: Project, file: string): string {
  if (!/[^\\/]\.ya?ml$/i.test(file)) throw usageProblem("The file's name must end in .yaml or .yml.");
  return project.resolve(file);
}

export function openSuite(project: Project, file: string): OpenedSuite | undefined {
  const read = readTextFile(suitePath(project, file), file);
  return read && { file: project.nameOf(file), text: withPlainLineEnds(read.text), version: read.version };
}

/** Writes the editor's text, unless the file has changed since `version` was read. */
export function saveSuite(project: Project, file: string, text: string, version: string | undefined): Saved {
  const path = suitePath(project, file);
  const written = writeTextFile(path, file, withLineEndsOf(readTextFile(path, file)?.text ?? "", text), version);
  return written ? { isSaved: true, version: written } : { isSaved: false, theirs: openSuite(project, file) };
}

import { existsSync } from "node:fs";
import { alreadyExists } from "../../../base/files/file-problem.js";
import { isProblem, usageProblem } from "../../../base/report/problem.js";
import { findSuites } from "../../../engines/suite/find.js";
import { generateSuite } from "../../../engines/suite/generate/generate.js";
import { starterSuite } from "../../../engines/suite/generate/starter.js";
import { commandOptions } from "../checks/command-options.js";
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

export interface NewSuite {
  file: string;
  /** Without one, the starter tests the demo server. */
  serverId?: string;
  /** From what the server lists, in place of the starter. No tool is called. */
  isGenerated?: boolean;
}

/** As `init` or `generate`. The notes say what the user should know, such as variables to set. */
export async function createSuite(
  { project, servers }: Workspace,
  { file, serverId, isGenerated }: NewSuite,
  signal: AbortSignal,
): Promise<{ file: string; notes: string[] }> {
  const path = yamlPath(project, file);
  if (existsSync(path)) throw alreadyExists(file);
  const server = serverId === undefined ? undefined : servers.get(serverId);
  const { yaml, notes } =
    server && isGenerated
      ? await generateSuite(server.target, { ...commandOptions(server), file: path, signal })
      : starterSuite(server?.plan.target, path);
  if (!writeTextFile(path, file, yaml)) throw alreadyExists(file);
  return { file: project.nameOf(path), notes };
}

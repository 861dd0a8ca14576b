// GitHub reads the paths in a report from the root of the repository, and wants a file for everything.
import { existsSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { anyPathUnder } from "../../../base/files/path-under.js";

const CONFIG_FILE = "workbench.config.yaml";
const MANIFESTS = ["package.json", "pyproject.toml", "go.mod", "Cargo.toml", "pom.xml", "README.md"];

/** The checkout that holds the working directory, or else that directory. */
export function repositoryRoot(): string {
  const folders = [resolve()];
  for (let folder = resolve(); dirname(folder) !== folder; folder = dirname(folder)) folders.push(dirname(folder));
  const { GITHUB_WORKSPACE: given } = process.env;
  const workspace = given && anyPathUnder(given, ".") !== undefined ? [given] : [];
  // The workspace comes first, since the nearest repository may be a submodule of it.
  return [...workspace, ...folders].find((folder) => existsSync(join(folder, ".git"))) ?? workspace[0] ?? ".";
}

/** The file to annotate for a live server: one of its own if the repository has any, or else one of the project's. */
export function standInFile(root: string, serverFiles: readonly string[] = []): string {
  const workflow = /^[^/]+\/[^/]+\/(.+?)@/.exec(process.env.GITHUB_WORKFLOW_REF ?? "")?.[1];
  const isInRepository = (file: string): boolean => existsSync(file) && anyPathUnder(root, file) !== undefined;
  return (
    [...serverFiles, CONFIG_FILE, "workbench.config.yml"].find(isInRepository) ??
    (workflow && join(root, workflow)) ??
    MANIFESTS.find(isInRepository) ??
    CONFIG_FILE
  );
}

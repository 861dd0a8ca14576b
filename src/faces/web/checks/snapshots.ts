import { existsSync } from "node:fs";
import { alreadyExists } from "../../../base/files/file-problem.js";
import { writeAtomicIf } from "../../../base/files/write/write-atomic.js";
import { usageProblem } from "../../../base/report/problem.js";
import type { Report } from "../../../base/report/report.js";
import { stored } from "../../../base/secrets/boundary.js";
import { findContracts } from "../../../engines/contract/find.js";
import { readUnsorted } from "../../../engines/contract/read.js";
import { takeContract } from "../../../engines/contract/take.js";
import { diffContracts } from "../../../engines/diff/diff.js";
import { renderJson } from "../../../services/reporters/json.js";
import { describeTarget } from "../../../wire/target/target.js";
import type { Server } from "../servers/server.js";
import type { Workspace } from "../workspace.js";
import { commandOptions } from "./command-options.js";

export async function listSnapshots({ project }: Workspace): Promise<string[]> {
  return (await findContracts(project.root)).map((file) => project.nameOf(file));
}

/** As `snapshot --output`. Only a snapshot is ever replaced, and only when the user has said so. */
export async function saveSnapshot(
  workspace: Workspace,
  server: Server,
  { file, replaces = false }: { file: string; replaces?: boolean },
  signal: AbortSignal,
): Promise<string> {
  const { project, redactor } = workspace;
  if (!/[^\\/]\.json$/i.test(file)) throw usageProblem("The file's name must end in .json.");
  const path = project.resolve(file);
  const name = project.nameOf(path);
  const mayReplace = replaces && (await listSnapshots(workspace)).includes(name);
  const served = await takeContract(server.target, { ...commandOptions(server), signal });
  const contract = stored(served, redactor, "contract");
  if (writeAtomicIf(() => mayReplace || !existsSync(path), path, renderJson(contract))) return name;
  throw alreadyExists(file);
}

/** As `diff FILE` with a server. */
export async function compareWithSnapshot(
  { project, config, redactor }: Workspace,
  server: Server,
  given: string,
  signal: AbortSignal,
): Promise<Report> {
  const file = project.nameOf(project.resolve(given));
  const before = readUnsorted(file);
  const options = commandOptions(server);
  const findsRevisions = before.protocolVersion === undefined ? false : undefined;
  const after = await takeContract(server.target, { ...options, findsRevisions, signal });
  const names = { before: file, after: describeTarget(server.target) };
  const failOn = config.defaults?.strict ? "warning" : "error";
  return diffContracts(before, after, { failOn, names, file, limits: options.limits, redactor });
}

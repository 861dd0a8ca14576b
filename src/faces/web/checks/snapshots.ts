import { existsSync } from "node:fs";
import { alreadyExists } from "../../../base/files/file-problem.js";
import { writeAtomicIf } from "../../../base/files/write/write-atomic.js";
import { textAt } from "../../../base/json/value.js";
import { usageProblem } from "../../../base/report/problem.js";
import { stored } from "../../../base/secrets/boundary.js";
import { findContracts } from "../../../engines/contract/find.js";
import { readUnsorted } from "../../../engines/contract/read.js";
import { takeContract } from "../../../engines/contract/take.js";
import { renderJson } from "../../../services/reporters/json.js";
import type { Server } from "../servers/server.js";
import type { Workspace } from "../workspace.js";
import { commandOptions } from "./command-options.js";

/** With a server, only those that do not name another. */
export async function listSnapshots({ project }: Workspace, server?: Server): Promise<string[]> {
  const name = textAt(server?.view.info?.serverInfo, "name");
  const isOwn = (file: string): boolean => !server || (readUnsorted(file).serverName ?? name) === name;
  return (await findContracts(project.root)).filter(isOwn).map((file) => project.nameOf(file));
}

/** As `snapshot --output`. Only a snapshot is ever replaced, and only when the user has said so. */
export async function saveSnapshot(
  workspace: Workspace,
  server: Server,
  { file, replaces = false }: { file: string; replaces?: boolean },
  signal: AbortSignal,
): Promise<{ file: string; unknown?: string[] }> {
  const { project, redactor } = workspace;
  if (!/[^\\/]\.json$/i.test(file)) throw usageProblem("The file's name must end in .json.");
  const path = project.resolve(file);
  const name = project.nameOf(path);
  const mayReplace = replaces && (await listSnapshots(workspace)).includes(name);
  const served = await takeContract(server.target, { ...commandOptions(server), signal });
  const contract = stored(served, redactor, "contract");
  if (!writeAtomicIf(() => mayReplace || !existsSync(path), path, renderJson(contract))) throw alreadyExists(file);
  workspace.runs.forgetAbout(name);
  return { file: name, unknown: served.unknown };
}

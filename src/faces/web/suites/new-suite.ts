import { existsSync } from "node:fs";
import { alreadyExists } from "../../../base/files/file-problem.js";
import { generateSuite } from "../../../engines/suite/generate/generate.js";
import { starterSuite } from "../../../engines/suite/generate/starter.js";
import { commandOptions } from "../checks/command-options.js";
import type { Workspace } from "../workspace.js";
import { yamlPath } from "./suite-files.js";
import { writeTextFile } from "./text-file.js";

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

import { homedir } from "node:os";
import { delimiter, dirname, isAbsolute, join, resolve } from "node:path";
import { anyPathUnder } from "../../../../src/base/files/path-under.js";
import { kindOf } from "../../../../src/base/files/paths.js";
import { spellingIn } from "../../../../src/base/files/shape/environment.js";

export interface Search {
  /** The workspace folder. Nothing above it is searched, since the user's trust ends there. */
  root: string;
  /** The folder whose node_modules comes first. */
  from: string;
  env: NodeJS.ProcessEnv;
  isWindows?: boolean;
}

/** The file that the setting names, or undefined if it is a bare name. */
export function pathIn(setting: string, root: string): string | undefined {
  const path = setting.replace(/^~(?=[\\/])/, homedir).replaceAll("${workspaceFolder}", () => root);
  return /[\\/]/.test(path) ? resolve(root, path) : undefined;
}

/** A path is taken as it is. A name is looked for in the workspace's node_modules, and then on PATH. */
export function locateCommand(setting: string, search: Search): string | undefined {
  const { root, from, env, isWindows = process.platform === "win32" } = search;
  const variable = (name: string): string => env[spellingIn(env, name, isWindows ? "win32" : "linux")] ?? "";
  const named = pathIn(setting, root);
  const folders = [...binFolders(root, from), ...variable("PATH").split(delimiter).filter(isAbsolute)];
  const paths = named ? [named] : folders.map((folder) => join(folder, setting));
  // On Windows npm puts an extensionless shell script beside each .cmd, and only the .cmd can be started.
  const extensions = isWindows ? (variable("PATHEXT") || ".EXE;.CMD").toLowerCase().split(";") : [];
  return paths.flatMap((path) => [...extensions, ""].map((end) => path + end)).find((path) => kindOf(path) === "file");
}

function binFolders(root: string, folder: string): string[] {
  const isBelow = Boolean(anyPathUnder(root, folder));
  return [join(isBelow ? folder : root, "node_modules", ".bin"), ...(isBelow ? binFolders(root, dirname(folder)) : [])];
}

import { dirname, join, resolve } from "node:path";
import { parseEnv } from "node:util";
import { kindOf } from "../../../base/files/paths.js";
import { readText } from "../../../base/files/read-text.js";
import { geminiHome, type UserFolders } from "./hosts.js";

export function readEnvFile(file: string): Record<string, string> {
  // Node drops a lone CR, which would join the lines.
  return parseEnv(readText(file).replace(/\r(?!\n)/g, "\n")) as Record<string, string>;
}

/** The variables of the one file that Gemini CLI loads: the first from this folder up, or else in the home folder. */
export function nearestDotEnv(start: string, user: UserFolders | undefined): Record<string, string> {
  const folders: string[] = [];
  for (let folder = resolve(start); folder !== folders.at(-1); folder = dirname(folder)) folders.push(folder);
  if (user) folders.push(geminiHome(user));
  const file = folders
    .flatMap((folder) => [join(folder, ".gemini", ".env"), join(folder, ".env")])
    .find((path) => kindOf(path) === "file");
  return file ? readEnvFile(file) : {};
}

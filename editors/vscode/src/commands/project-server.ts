import { existsSync } from "node:fs";
import { join } from "node:path";
import { readText } from "../../../../src/base/files/read-text.js";
import { parseYaml } from "../../../../src/base/files/yaml/yaml.js";
import { textAt } from "../../../../src/base/json/value.js";
import { entryFiles } from "../../../../src/wire/target/target-files.js";
import type { Server } from "./ask-server.js";

/** The config's `server`, which the command takes with no flags. */
export function projectServer(folder: string): Server | undefined {
  const file = configIn(folder);
  const name = file && textAt(parseYaml(readText(file), file).value, "server");
  return name ? { name, flags: [] } : undefined;
}

/** Where to show a finding that is about the live server, and has no line of its own. */
export function homeOf({ program }: Server, folder: string): string {
  return entryFiles(program && { ...program, cwd: folder })[0] ?? configIn(folder) ?? folder;
}

function configIn(folder: string): string | undefined {
  return ["yaml", "yml"].map((extension) => join(folder, `workbench.config.${extension}`)).find(existsSync);
}

import { entryFiles } from "../../wire/target/target-files.js";
import type { Context } from "./context.js";
import { type ServerFlags, serverNameOf, targetFrom } from "./target-flags.js";

/** The files that define the server of a command line: its entry in a config file, or its source. */
export async function serverFilesOf(context: Context<object>): Promise<string[]> {
  const { serverConfig: hostFile } = context.flags as ServerFlags;
  const server = serverNameOf(context);
  const { file: configFile, servers = {} } = context.config;
  try {
    if (server === undefined) return entryFiles(await targetFrom(context));
    if (configFile && hostFile === undefined && Object.hasOwn(servers, server)) return [configFile];
    const { findHostServer } = await import("../../services/config/hosts/index.js");
    const { file, target } = await findHostServer(server, { file: hostFile, cwd: process.cwd(), env: process.env });
    return [file, ...entryFiles(target)];
  } catch {
    // The report is then about that same error.
    return [];
  }
}

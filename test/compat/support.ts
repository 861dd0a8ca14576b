import { existsSync } from "node:fs";
import { join } from "node:path";
import { type CliOptions, ROOT, workbench } from "../support/cli.js";
import { scratch } from "../support/scratch.js";
import { kitSource } from "../support/servers.js";

export const SAMPLES = join(ROOT, "test", "fixtures", "samples");
export const SERVER = { command: process.execPath, args: ["server.mjs"] };

const command = (name: string) => (args: string[], options?: CliOptions) =>
  workbench(args, { ...options, program: [process.execPath, join(ROOT, "dist", `${name}.js`)] });

export const probe = command("mcp-probe");
export const breakbench = command("mcp-breakbench");

/** A folder with a kit server that notes each of its starts. `heard` is for `serve`'s onMessage. */
export function bench(server: string, files = {}) {
  const noting = `fs.appendFileSync("starts", "x");
    const heard = ({ line }) => fs.appendFileSync("heard", line + "\\n");`;
  const folder = scratch({ "server.mjs": kitSource(`${noting}\n${server}`), ...files });
  const optional = (name) => (existsSync(folder.path(name)) ? folder.read(name) : "");
  const lines = (name) =>
    optional(name)
      .split("\n")
      .filter(Boolean)
      .map((line) => JSON.parse(line));
  return {
    ...folder,
    cwd: folder.dir,
    lines,
    json: (name) => JSON.parse(folder.read(name)),
    save: (name, value) => folder.write(name, JSON.stringify(value, null, 2)),
    starts: () => optional("starts").length,
    heard: (method?) => lines("heard").filter((message) => !method || message.method === method),
  };
}

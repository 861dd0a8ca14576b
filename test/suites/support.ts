import { workbench } from "../support/cli.js";
import { scratch } from "../support/scratch.js";
import { kitSource } from "../support/servers.js";

export const API_VERSION = "mcp-workbench.dev/v0alpha1";
export const SERVER = { transport: "stdio", command: process.execPath, args: ["server.mjs"] };

/** `give` answers with its arguments as the whole result, so each test states the result that it is about. */
export const OBLIGING = `serve({ tools: {
  give: (result) => result,
  typed: { outputSchema: { type: "object", properties: { n: { type: "integer" } }, required: ["n"] }, run: (result) => result },
  refuse: () => { console.error("the database is down"); throw rpcError(-32000, "Out of order", { retry: false, in: 5 }); },
  hang: () => SILENCE,
  crash: () => { console.error("fatal: out of cheese"); process.exit(3); },
} });`;

export const call = (tool, args?) => ({ method: "tools/call", tool, args });
export const give = (result) => call("give", { content: [], ...result });
export const said = (text) => ({ content: [{ type: "text", text }] });

/** A folder with a kit server, in which suites can be written and run. JSON is YAML too. */
export function project(server = OBLIGING, files = {}) {
  const folder = scratch({ "server.mjs": kitSource(server), ...files });
  const command = (args, env?) => workbench(args, { cwd: folder.dir, env });
  const save = (tests, more = {}, file = "suite.yaml") =>
    folder.write(file, JSON.stringify({ apiVersion: API_VERSION, server: SERVER, ...more, tests }, null, 2));
  const run = async (flags: string[] = [], env?) => {
    const { code, json, stderr } = await command(["run", "suite.yaml", "--json", ...flags], env);
    return { code, stderr, report: json, tests: Object.fromEntries(json.tests.map((test) => [test.testId, test])) };
  };
  return { ...folder, command, save, run };
}

/** Every mistake that a command with --json found in its files. */
export function problemsIn(stderr) {
  const { others = [], ...first } = JSON.parse(stderr).error;
  return [first, ...others];
}

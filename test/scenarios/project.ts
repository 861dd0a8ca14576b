import { vi } from "vitest";
import { type CliOptions, startWorkbench } from "../support/cli.js";
import { scratch } from "../support/scratch.js";
import { kitSource } from "../support/servers.js";

/** `mark` leaves its name in marks.txt, and `meet` answers only once `count` calls of that name have begun. */
export const COMMON_TOOLS = `
  echo: (args) => ({ ...text(JSON.stringify(args)), structuredContent: args }),
  mark: ({ name }) => (fs.appendFileSync("marks.txt", name + "\\n"), text(name)),
  hang: () => (fs.appendFileSync("marks.txt", "hanging\\n"), SILENCE),
  refuse: () => { throw rpcError(-32001, "Out of plums", { stock: 0, shop: "north" }); },
  meet: async ({ name, count }) => {
    fs.appendFileSync(name, "x");
    while (fs.readFileSync(name).length < count) await sleep(10);
    return text("met");
  },`;

export const SERVER = { command: process.execPath, args: ["server.mjs"] };

export function suite(parts: object): string {
  return JSON.stringify({ apiVersion: "mcp-workbench.dev/v0alpha1", server: SERVER, ...parts }, null, 1);
}

export const call = (tool: string, args: object = {}) => ({ method: "tools/call", tool, args });
export const mark = (name: string) => call("mark", { name });
export const is = (path: string, value: unknown) => ({ kind: "equals", path, value });
export const passing = (id: string, more = {}) => ({ id, act: { method: "ping" }, ...more });
export const failing = (id: string, more = {}) =>
  passing(id, { assert: [{ kind: "status", equals: "error" }], ...more });

/** A folder with server.mjs and these files, to run the built command in. */
export function project(files: Record<string, string>, server = `serve({ tools: { ${COMMON_TOOLS} } });`) {
  const folder = scratch({ "server.mjs": kitSource(server), "marks.txt": "", ...files });
  const start = (args: string[], env?: CliOptions["env"]) => startWorkbench(args, { cwd: folder.dir, env });
  const marks = () => folder.read("marks.txt").split("\n").slice(0, -1);
  return { ...folder, start, marks, cli: (args: string[], env?: CliOptions["env"]) => start(args, env).done };
}

export const byId = (report) => Object.fromEntries(report.tests.map((test) => [test.testId, test]));
export const statuses = (report) => Object.fromEntries(report.tests.map((test) => [test.testId, test.status]));
export const until = (check: () => unknown) => vi.waitFor(check, { timeout: 50_000, interval: 20 });

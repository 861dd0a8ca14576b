import { join } from "node:path";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { expect, onTestFinished } from "vitest";
import { cleanEnv, ROOT, WORKBENCH } from "../support/cli.js";
import { scratch } from "../support/scratch.js";
import { kitSource } from "../support/servers.js";

export const [HANDSHAKE, STATELESS] = ["2025-11-25", "2026-07-28"];
export const SURFACES = {
  serve: [WORKBENCH, "serve"],
  testing: [join(ROOT, "dist", "mcp-workbench-server.js")],
  kernel: [join(ROOT, "dist", "workbench-mcp.js")],
};

interface Options {
  revision?: string;
  project?: ReturnType<typeof scratch>;
  env?: Record<string, string>;
  flags?: string[];
  /** Whether the client fetches a list again when told that it changed. */
  relists?: boolean;
}

/** The official client on one of our servers. It holds every result against the tool's output schema. */
export async function agent(surface: keyof typeof SURFACES, options: Options = {}) {
  const { revision = HANDSHAKE, project = scratch(), env, flags = [], relists = true } = options;
  const mode = revision === STATELESS ? { pin: STATELESS } : ("legacy" as const);
  const client = new Client({ name: "agent-test", version: "1" }, { versionNegotiation: { mode } });
  const transport = new StdioClientTransport({
    command: process.execPath,
    args: [...SURFACES[surface], ...flags],
    cwd: project.dir,
    env: { ...cleanEnv(project.dir), ...env },
    stderr: "pipe",
  });
  const seen = { stderr: "", announced: [] as string[] };
  transport.stderr.on("data", (chunk) => (seen.stderr += chunk));
  const toolNames = async () => (await client.listTools()).tools.map(({ name }) => name);
  for (const [list, fetch] of [
    ["tools", toolNames],
    ["resources", () => client.listResources()],
  ] as const) {
    client.setNotificationHandler(`notifications/${list}/list_changed`, async () => {
      seen.announced.push(list);
      if (relists) await fetch();
    });
  }
  await client.connect(transport);
  onTestFinished(() => client.close());
  await toolNames();
  const raw = (name: string, args = {}, more = {}) => client.callTool({ name, arguments: args }, more);
  /** The structured result of a call that must succeed. */
  async function call(name: string, args = {}, more = {}) {
    const result = await raw(name, args, more);
    expect(result.isError, JSON.stringify(result.content)).toBeUndefined();
    expect(JSON.parse(result.content.at(-1).text)).toEqual(result.structuredContent);
    return result.structuredContent;
  }
  /** The code and the text of a call that must fail. */
  async function refused(name: string, args = {}) {
    const { isError, content, structuredContent } = await raw(name, args);
    expect(isError, JSON.stringify(content)).toBe(true);
    return { code: structuredContent?.error.code, text: content.map(({ text }) => text).join("\n") };
  }
  return { client, transport, project, seen, toolNames, raw, call, refused };
}

/** A server with a fault of each kind. It writes its process id to server.pid. */
export const FAULTY = kitSource(`
fs.writeFileSync("server.pid", String(process.pid));
const readOnly = (run, more) => ({ annotations: { readOnlyHint: true }, description: "A tool.", run, ...more });
let count = 0;
serve({ tools: {
  get_count: readOnly(() => text(++count)),
  get_args: readOnly((_, { line }) => text(JSON.stringify(process.argv.slice(2)) + line)),
  get_broken: readOnly(() => ({ ...text("Unexpected token in the 401st line"), isError: true })),
  get_item: readOnly(() => { throw rpcError(-32602, "No such item") }, { inputSchema: { type: "object", properties: { id: { type: "string", pattern: "^(?=x)(?=y)" } }, required: ["id"] } }),
  get_secret: { run: () => text("It is " + process.env.SERVICE_API_KEY) },
  flood: () => text("\\u0001é😀".repeat(20000)),
  hang: () => SILENCE,
  crash: () => { console.error("out of cheese"); process.exit(3); },
}, onMessage: ({ method }) => method === "notifications/cancelled" && fs.writeFileSync("cancelled", "") });`);

export const NODE = process.execPath;

export function suiteOf(server: unknown, ...tests: object[]): string {
  const all = tests.length > 0 ? tests : [{ id: "ping", act: { method: "ping" } }];
  return JSON.stringify({ apiVersion: "mcp-workbench.dev/v0alpha1", server, tests: all });
}

export function isRunning(pid: string | number): boolean {
  try {
    return process.kill(Number(pid), 0);
  } catch {
    return false;
  }
}

import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, type TestContext, test } from "vitest";
import { ROOT, workbench } from "../support/cli.js";
import { PYTHON_ENV, pythonServer } from "../support/python.js";
import { scratch } from "../support/scratch.js";
import { freePort } from "../support/servers.js";

const FIRST_SCREEN = 24;
const REQUIRED = /diff\/input-narrowed. The argument "season" of the tool "count_trees"/;
// Hosts refuse a name with a space.
const REFUSED_NAME = "find the price of a fruit";

const FASTMCP = `from fastmcp import FastMCP

server = FastMCP("orchard")


@server.tool(annotations={"readOnlyHint": True})
def count_trees(row: int = 1) -> int:
    """Counts the trees in one row of the orchard."""
    return 12

# more

server.run(show_banner=False)
`;

const TYPESCRIPT_SDK = `import { createServer } from "node:http";
import { toNodeHandler } from "@modelcontextprotocol/node";
import { createMcpHandler, McpServer } from "@modelcontextprotocol/server";
import { z } from "zod";

function build() {
  const server = new McpServer({ name: "orchard", version: "1.0.0" });
  const description = "Counts the trees in one row of the orchard.";
  const twelve = () => ({ content: [{ type: "text", text: "12" }] });
  server.registerTool("count_trees", { description, inputSchema: z.object({ row: z.int().default(1) }) }, twelve);
  // more
  return server;
}

const handle = toNodeHandler(createMcpHandler(build));
const isLocal = (address) => /^(?:http:\\/\\/)?127\\.0\\.0\\.1:\\d+$/.test(address);
createServer((request, response) => {
  const { host, origin = host } = request.headers;
  return isLocal(host) && isLocal(origin) ? handle(request, response) : response.writeHead(403).end();
}).listen(Number(process.argv[2]), "127.0.0.1");
`;

/** Takes a folder that has only a server to a green CI job. Returns what runs that job on an edited server. */
async function project(file: string, source: string, server: string[]) {
  const { dir, write, path } = scratch({ [file]: source });
  symlinkSync(join(ROOT, "node_modules"), path("node_modules"), "junction");
  const init = await workbench(["init", "--project", "--allow-tools", "count_trees", ...server], {
    cwd: dir,
    env: PYTHON_ENV,
  });
  expect(init.code, init.stderr).toBe(0);
  const step = /- run: mcp-workbench (.*)/.exec(init.stdout)[1].split(" ");
  const job = async (from = "", to = "") => {
    expect(source).toContain(from);
    write(file, source.replace(from, to));
    const { code, stdout, stderr } = await workbench(step, { cwd: dir, env: { ...PYTHON_ENV, CI: "true" } });
    return { code, screen: (stdout + stderr).split("\n").slice(0, FIRST_SCREEN).join("\n") };
  };
  const green = await job();
  expect(green.code, green.screen).toBe(0);
  expect(green.screen.trimEnd().split("\n").length).toBeLessThanOrEqual(20);
  return job;
}

const red = (cause: RegExp) => ({ code: 1, screen: expect.stringMatching(cause) });

test("a FastMCP server on stdio", { timeout: 600_000 }, async (context: TestContext) => {
  const [python] = pythonServer(context, "fastmcp");
  const job = await project("server.py", FASTMCP, ["--", python, "server.py"]);
  expect(await job("# more", 'print("Orchard is ready", flush=True)')).toEqual(red(/stdout[\s\S]*Orchard is ready/));
  expect(await job("row: int = 1", "season: str, row: int = 1")).toEqual(red(REQUIRED));
  const refused = `server.tool(lambda: 3, name="${REFUSED_NAME}", description="Gives the price of a plum.")`;
  expect(await job("# more", refused)).toEqual(red(new RegExp(REFUSED_NAME)));
});

test("a TypeScript SDK server on HTTP", { timeout: 600_000 }, async () => {
  const port = String(await freePort());
  const server = ["--url", `http://127.0.0.1:${port}/mcp`, "--", process.execPath, "server.mjs", port];
  const job = await project("server.mjs", TYPESCRIPT_SDK, server);
  // Over HTTP, stdout carries no messages.
  expect(await job("// more", 'console.log("Orchard is ready");')).toMatchObject({ code: 0 });
  expect(await job("{ row:", "{ season: z.string(), row:")).toEqual(red(REQUIRED));
  const refused = `server.registerTool("${REFUSED_NAME}", { description: "Gives the price of a plum." }, twelve);`;
  expect(await job("// more", refused)).toEqual(red(new RegExp(REFUSED_NAME)));
});

import { existsSync } from "node:fs";
import { expect, test, vi } from "vitest";
import { BLANK_FORM } from "../../src/faces/web/servers/form.js";
import { workbench } from "../support/cli.js";
import { DEMO_SERVER, finished, suiteOf } from "../support/runs.js";
import { freePort, kitServer } from "../support/servers.js";
import { socketTo, startUi } from "../support/ui.js";

const serverId = "1";
const protocolVersion = "2025-11-25";

async function open(args, files = {}) {
  const ui = await startUi(args, { files });
  const socket = await socketTo(ui);
  const check = (kind, input = {}) => finished(socket, kind, `checks.${kind}`, { serverId, ...input });
  return { ...ui, ...socket, check };
}

test("conformance calls only the tools that are allowed, and takes no server's name for a glob", async () => {
  const server = kitServer(`const noted = (name) => () => { fs.writeFileSync(name, ""); return text("ok"); };
    serve({ tools: { first: noted("first"), second: noted("second"), "*": noted("star") } });`);
  const { check, call, project } = await open(["--", ...server]);
  await expect(call("checks.conformance", { serverId, allowTools: ["*"] })).rejects.toMatchObject({ code: "usage" });
  const { report } = await check("conformance", { allowTools: ["first"], protocolVersion });
  expect(report.passed).toBeGreaterThan(10);
  expect(["first", "second", "star"].filter((name) => existsSync(project.path(name)))).toEqual(["first"]);
});

test("lint gives the command line's matrix, and holds a budget", async () => {
  const { check } = await open(DEMO_SERVER);
  const { report } = await check("lint", { hosts: ["all"], maxTokens: 10 });
  const { json } = await workbench(["lint", "--json", "--hosts", "all", "--max-tokens", "10", ...DEMO_SERVER]);
  expect(report.hostMatrix).toEqual(json.hostMatrix);
  expect(report.findings.map(({ rule }) => rule)).toContain("tokens/budget");
});

test("a snapshot is the command line's, replaces only a snapshot, and gives a witness that is not masked", async () => {
  const server = kitServer(`const inputSchema = { type: "object", required: ["password", "user"],
      properties: { password: { type: "string" }, user: { type: "string" } } };
    const seen = {};
    serve({ onMessage: ({ params }) => Object.assign(seen, params?.capabilities),
      handlers: { "tools/list": () => ({ tools: [{ name: seen.sampling ? "ask" : "login", inputSchema }] }) } });`);
  const args = ["--protocol-version", protocolVersion, "--", ...server];
  const { call, check, project } = await open(["--sampling", "hi", ...args], { "package.json": '{"tools":[]}' });
  const save = (file, replaces = false) => call("snapshots.save", { serverId, file, replaces });
  const { file } = await save("api/contract.json");
  expect(project.read(file)).toBe((await workbench(["snapshot", ...args])).stdout);
  expect(await call("snapshots.list")).toEqual([file]);
  await expect(save(file)).rejects.toMatchObject({ message: `${file} already exists.` });
  await expect(save("package.json", true)).rejects.toMatchObject({ message: "package.json already exists." });
  await expect(save("../out.json")).rejects.toMatchObject({ message: expect.stringContaining("outside the project") });
  expect((await check("diff", { file: "../out.json" })).problem.message).toContain("outside the project");

  const contract = JSON.parse(project.read(file));
  contract.tools[0].inputSchema.required = ["password"];
  project.write(file, JSON.stringify(contract));
  expect((await check("diff", { file })).report.findings).toMatchObject([{ witness: { password: "a" } }]);
  await save(file, true);
  expect((await check("diff", { file })).report.findings).toEqual([]);
});

test("a server that does not start is an error in the report, and editing or closing it drops its runs", async () => {
  const { check, call } = await open(["--", ...kitServer("console.error('no key'); process.exit(3);")]);
  const { id: runId, report } = await check("lint");
  expect(report).toMatchObject({ errors: 1, passed: 0 });
  expect(JSON.stringify(await call("runs.test", { runId, index: 0 }))).toContain("no key");
  await call("servers.connect", { serverId, form: { ...BLANK_FORM, command: "no-such-server" } });
  await expect(call("runs.test", { runId, index: 0 })).rejects.toMatchObject({ code: "usage" });

  const later = await check("lint");
  await call("servers.remove", { serverId });
  await expect(call("runs.test", { runId: later.id, index: 0 })).rejects.toMatchObject({ code: "usage" });
});

test("an HTTP server that we started, and that a run took down, is connected again when the run ends", async () => {
  const port = await freePort();
  const source = `require("node:http").createServer(async (request, response) => {
    const { id, method } = JSON.parse(await require("node:stream/consumers").text(request) || "{}");
    if (method === "tools/call") process.exit(1);
    if (id === undefined) return response.writeHead(request.method === "POST" ? 202 : 405).end();
    const result = method === "initialize"
      ? { protocolVersion: "${protocolVersion}", capabilities: { tools: {} }, serverInfo: { name: "frail", version: "1" } }
      : { tools: [{ name: "die", inputSchema: { type: "object" } }] };
    response.setHeader("content-type", "application/json").end(JSON.stringify({ jsonrpc: "2.0", id, result }));
  }).listen(${port}, "127.0.0.1");`;
  const url = `http://127.0.0.1:${port}/mcp`;
  const ui = await open(["--protocol-version", protocolVersion, "--url", url, "--", process.execPath, "server.cjs"], {
    "server.cjs": source,
    "a.yaml": suiteOf("  - { id: dies, act: { method: tools/call, tool: die } }\n"),
  });
  const { events } = ui.start("servers.watch");
  const states = () =>
    events
      .map(([{ state }]) => state)
      .filter((state, at, all) => state !== all[at - 1])
      .join(" ");
  await vi.waitUntil(() => states().endsWith("connected"), { timeout: 50_000 });
  const { report } = await finished(ui, "tests", "suites.run", { scope: { of: "all" }, serverId });
  expect(report.passed).toBe(0);
  await expect.poll(states, { timeout: 50_000 }).toMatch(/connected connecting connected$/);
});

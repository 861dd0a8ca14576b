import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Ajv } from "ajv";
import { load } from "js-yaml";
import { expect, test, vi } from "vitest";
import { joinWords } from "../src/base/text/command-words.js";
import { connect } from "../src/faces/library/index.js";
import { agent } from "./agent/support.js";
import { runAction } from "./support/action.js";
import { ROOT, startWorkbench, workbench } from "./support/cli.js";
import { listening } from "./support/listening.js";
import { needPosix } from "./support/platform.js";
import { isRunning } from "./support/processes.js";
import { scratch } from "./support/scratch.js";
import { freePort } from "./support/servers.js";
import { startWorkspace } from "./support/ui-servers.js";

const SERVER = join(ROOT, "test/fixtures/started-server.mjs");
const TOKEN = "k9Qz7LmW3xTb5RvN8cYd";

async function project(port?: number) {
  const PORT = String(port ?? (await freePort()));
  const folder = scratch();
  const url = `http://127.0.0.1:${PORT}/mcp`;
  const words = ["--url", url, "--env", `PORT=${PORT}`, "--env", `API_TOKEN=${TOKEN}`, "--", process.execPath, SERVER];
  const starts = () =>
    existsSync(folder.path("starts.txt")) ? folder.read("starts.txt").match(/\d+/g).map(Number) : [];
  const run = (...args: string[]) => workbench(args, { cwd: folder.dir });
  const target = { url, command: process.execPath, args: [SERVER], env: { PORT }, cwd: folder.dir };
  return { ...folder, url, words, target, starts, run };
}

const counts = (...values: string[]) =>
  values.map((value, index) => ({
    id: `count-${index}`,
    act: { method: "tools/call", tool: "count" },
    assert: [{ kind: "equals", path: "$.content[0].text", value }],
  }));
const suite = (keys: object) => JSON.stringify({ apiVersion: "mcp-workbench.dev/v0alpha1", ...keys });

test("a command with many connections starts the server once, and stops it", async () => {
  const { run, words, starts, read } = await project();
  const { json } = await run("conformance", "--json", "--trace-file", "trace.ndjson", ...words);
  expect(json.passed).toBeGreaterThan(10);
  expect(starts()).toHaveLength(1);
  expect(starts().filter(isRunning)).toEqual([]);
  expect(read("trace.ndjson")).toContain("warming up");
  expect(read("trace.ndjson")).not.toContain(TOKEN);
});

test("stderr explains a tool's error and a crash", async () => {
  const { run, words } = await project();
  expect((await run("call", "divide", "by=9", "--force", ...words)).stderr).toContain("dividing by 9");
  const { code, stderr } = await run("call", "divide", "by=0", ...words);
  expect(code).toBe(1);
  expect(stderr).toMatch(/The server exited with code 1\.[\s\S]*division by zero/);
  expect(stderr).not.toContain(TOKEN);
});

test("a crash at the end of a session is noticed, and not blamed on the next request", async () => {
  const { run, words } = await project();
  const dying = ["--env", "DIES_ON_DELETE=1", ...words];
  expect((await run("call", "count", ...dying)).stderr).toMatch(/server\/crash[\s\S]*no such session/);
  const { code, stdout, stderr } = await run("conformance", ...dying);
  expect(code).toBe(1);
  expect(stdout + stderr).toContain("exited with code 1 when a session was ended with DELETE");
  expect(stdout).not.toContain("lifecycle/version-same");
});

test("fuzz restarts the server after a crash, and its saved suite starts it too", async () => {
  const { run, words, starts, dir } = await project();
  const { json } = await run("fuzz", "--json", "--allow-tools", "divide", "--seed", "1", "--save", "s.yaml", ...words);
  expect(JSON.stringify(json)).toContain("division by zero");
  expect(JSON.stringify(json)).not.toContain("did not come back");
  expect(starts().length).toBeGreaterThan(1);
  const again = await workbench(["run", "s.yaml"], { cwd: dir, env: { API_TOKEN: TOKEN } });
  expect(again.stdout).toContain("division by zero");
  expect(starts().filter(isRunning)).toEqual([]);
});

test("suites on one port share a server, unless their settings or sessions differ", async () => {
  const { run, write, target, starts } = await project();
  write("a.yaml", suite({ server: target, tests: counts("1") }));
  write("b.yaml", suite({ server: target, tests: counts("2") }));
  write("c.yaml", suite({ server: { ...target, env: { ...target.env, LABEL: "c" } }, tests: counts("c1") }));
  write("d.yaml", suite({ server: target, session: "per-test", tests: counts("1", "1") }));
  expect((await run("run", "--json", "--concurrency", "2")).json).toMatchObject({ total: 5, passed: 5 });
  expect(starts()).toHaveLength(4);
});

test("a port that is taken is an error, and transport still chooses between the two keys", async () => {
  let requests = 0;
  const { port } = await listening((_, response) => response.writeHead(500).end(String(++requests)));
  const { run, write, words, target, starts } = await project(port);
  const { code, stderr } = await run("inspect", "--detailed-exit-codes", ...words);
  expect([code, requests]).toEqual([3, 0]);
  expect(stderr).toContain(`Port ${port} of 127.0.0.1 is already taken`);
  write("a.yaml", suite({ server: { ...target, transport: "streamable-http" }, tests: counts("1") }));
  expect((await run("run")).stderr).toContain("HTTP 500");
  expect(starts()).toEqual([]);
});

test("a server that exits or never listens is explained by its output", async () => {
  const { target } = await project();
  const failure = (script: string, startupTimeoutMs?: number) =>
    connect({ ...target, args: ["-e", script] }, { startupTimeoutMs }).catch(({ data }) => data);
  expect(await failure("console.log('no database'); console.error('giving up'); process.exitCode = 4")).toMatchObject({
    message: "The server exited with code 4 before the connection was made.",
    evidence: expect.arrayContaining([
      { label: "stdout", text: "no database" },
      { label: "stderr", text: "giving up" },
    ]),
  });
  expect((await failure("setInterval(() => {}, 1000)", 200)).message).toMatch(/nothing listened on 127.0.0.1:\d+/);
});

test("the library's connections share a server until the last one closes", async () => {
  const { target, starts } = await project();
  const [first, second] = await Promise.all([connect(target), connect(target)]);
  await expect(connect({ ...target, args: [SERVER, "other"] })).rejects.toThrow("already taken");
  await first.callTool("count");
  await first.close();
  expect((await second.callTool("count")).content).toEqual([{ type: "text", text: "2" }]);
  await second.close();
  expect(starts().map(isRunning)).toEqual([false]);
});

test("record starts the server, which does not outlive a kill", async () => {
  const { words, starts, dir } = await project();
  const { child, seen } = startWorkbench(["record", "-o", "t.ndjson", "--listen", "0", ...words], { cwd: dir });
  await vi.waitFor(() => expect(seen.stdout).toContain("http://"), { timeout: 20_000 });
  expect(starts().map(isRunning)).toEqual([true]);
  child.kill("SIGKILL");
  await vi.waitFor(() => expect(starts().map(isRunning)).toEqual([false]), { timeout: 5000 });
});

test("the Connect form starts the server, keeps its secrets, and stops it on disconnecting", async () => {
  const { url, target, dir, starts } = await project();
  const ui = await startWorkspace([]);
  const startCommand = joinWords([target.command, ...target.args]);
  const env = Object.entries({ ...target.env, API_TOKEN: TOKEN });
  const { id: serverId, info } = await ui.connect({ kind: "url", url, startCommand, cwd: dir, env });
  expect(info.serverInfo.name).toBe("started");
  const form = await ui.call("servers.form", { serverId });
  expect(form).toMatchObject({ url, startCommand, cwd: dir });
  expect(JSON.stringify(form)).not.toContain(TOKEN);
  await ui.call("servers.disconnect", { serverId });
  expect(starts().map(isRunning)).toEqual([false]);
});

test("an agent's call gets the project's server, or one with both keys", async () => {
  const { target, starts } = await project();
  const files = { "workbench.config.yaml": JSON.stringify({ server: "own", servers: { own: target } }) };
  const { call } = await agent("serve", { project: scratch(files) });
  expect(await call("inspect_server", {})).toMatchObject({ serverName: "started" });
  expect(JSON.stringify(await call("context", { server: target }))).toContain(target.url);
  expect(await call("inspect_server", {})).toMatchObject({ serverName: "started" });
  expect(starts().length).toBeGreaterThan(1);
});

test("the Action starts a server for its URL", async (context) => {
  needPosix(context, "sh");
  const { url, target, write, dir, starts } = await project();
  write("a.yaml", suite({ tests: counts("1") }));
  const inputs = { url, "server-command": "node", "server-args": joinWords([SERVER]), suite: "a.yaml" };
  const { code, log } = await runAction(inputs, { workspace: dir, env: target.env });
  expect(code, log).toBe(0);
  expect(starts().map(isRunning)).toEqual([false]);
});

test("after init --project, commands need no arguments", async () => {
  const { words, starts, read, write, dir } = await project();
  const run = (...args: string[]) => workbench(args, { cwd: dir, env: { API_TOKEN: TOKEN } });
  const files = () => ["workbench.config.yaml", "mcp-tests/server.yaml", "mcp-contract.json"].map(read);
  expect((await run("init", "--project", "--allow-tools", "count", ...words)).stdout).toContain("mcp-workbench check");
  expect(starts()).toHaveLength(1);
  const written = files();
  expect(written.join()).not.toContain(TOKEN);
  expect(written[1]).toContain("server: main\n");
  const schema = JSON.parse(readFileSync(join(ROOT, "dist/config.schema.json"), "utf8"));
  const fits = new Ajv({ strictTypes: false }).compile(schema);
  expect([load(written[0]), { server: {} }, { defaults: { timeuot: 1 } }].map((each) => fits(each))).toEqual([
    true,
    false,
    false,
  ]);
  expect((await run("init", "--project", ...words)).stderr).toContain("already exists");
  expect(files()).toEqual(written);

  write("mcp-tests/own.yaml", suite({ tests: counts("1") }));
  expect((await run("validate")).code).toBe(0);
  const { code, json } = await run("run", "--json");
  expect(code).toBe(0);
  expect(json.tests).toContainEqual(expect.objectContaining({ testId: "count-0", status: "passed" }));
  expect((await run("generate", "--stdout")).stdout).toContain("server: main\n");
  write("mcp-contract.json", written[2].replace('"divide"', '"halve"'));
  expect(await run("diff")).toMatchObject({ code: 1, stdout: expect.stringContaining("halve") });
  await run("snapshot");
  expect(files()).toEqual(written);
});

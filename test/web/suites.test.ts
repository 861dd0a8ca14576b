import { existsSync, readFileSync, symlinkSync } from "node:fs";
import { expect, onTestFinished, test, vi } from "vitest";
import { workbench } from "../support/cli.js";
import { DEMO, startDemoHttp } from "../support/demo.js";
import { DEMO_SERVER, finished, suiteOf } from "../support/runs.js";
import { scratch } from "../support/scratch.js";
import { kitServer } from "../support/servers.js";
import { socketTo, startUi } from "../support/ui.js";

const PING = "  - { id: alive, act: { method: ping } }\n";
const WRONG = "  - { id: wrong, tags: [odd], act: { method: ping }, assert: [{ kind: status, equals: error }] }\n";
const QUICK_SERVER = () => kitServer("serve();");

async function open(files = {}, args = [], env = {}) {
  const ui = await startUi(args, { files, env });
  const socket = await socketTo(ui);
  const run = (scope, options = {}) => finished(socket, "tests", "suites.run", { scope, ...options });
  return { ...ui, ...socket, run };
}

const outcomes = ({ rows }) => rows.map(({ suite, testId, status }) => `${suite} ${testId} ${status}`);

test("a suite is read unmasked, and saved as UTF-8 with its own line ends, never over another's edit", async () => {
  const text = "# password=hunter2-hunter2\r\nfirst: 1\r\nsecond: 2\nlast: 3\r\n";
  const { call, project } = await open({ "a.yaml": Buffer.from(`\ufeff${text}`, "utf16le") });
  const read = await call("suites.read", { file: "a.yaml" });
  expect(read.text).toBe(text.replaceAll("\r", ""));

  const saved = await call("suites.save", { ...read, text: read.text.replace("first: 1", "first: 가\nnew: 0") });
  expect(readFileSync(project.path("a.yaml")).toString()).toBe(text.replace("first: 1", "first: 가\r\nnew: 0"));

  project.write("a.yaml", "theirs\n");
  for (const version of [saved.version, undefined]) {
    const refused = await call("suites.save", { file: "a.yaml", text: "mine\n", version });
    expect(refused).toMatchObject({ isSaved: false, theirs: { text: "theirs\n" } });
  }
  expect(project.read("a.yaml")).toBe("theirs\n");
});

test("no procedure reaches a file outside the project, or reads one that is no suite", async () => {
  const outside = scratch({ "a.yaml": suiteOf(PING) });
  const { call, run, project } = await open({ ".env": "KEY=1" });
  symlinkSync(outside.dir, project.path("link"), "junction");
  const refusal = { message: expect.stringContaining("is outside the project folder") };
  for (const file of [outside.path("a.yaml"), "../a.yaml", "link/a.yaml"]) {
    for (const name of ["suites.read", "suites.save", "suites.check", "suites.create"])
      await expect(call(name, { file, text: "" })).rejects.toMatchObject(refusal);
    expect((await run({ of: "file", file })).problem).toMatchObject(refusal);
  }
  expect(outside.read("a.yaml")).toBe(suiteOf(PING));
  await expect(call("suites.read", { file: ".env" })).rejects.toMatchObject({
    message: ".env is not a YAML or JSON file.",
  });
});

test("a check gives each mistake its line, and what is typed under redact masks nothing else", async () => {
  const { call } = await open();
  const text = suiteOf("  - { id: a, act: { method: pnig } }\n  - { id: b, asert: [] }\n", "redact: [e]\n");
  const { errors } = await call("suites.check", { file: "new.yaml", text });
  expect([...new Set(errors.map(({ location }) => location.line))]).toEqual([5, 6]);
  expect((await call("suites.check", { file: "new.yaml", text: suiteOf(PING) })).tests).toMatchObject([
    { testId: "alive", line: 4 },
  ]);
  await expect(call("suites.read", { file: "here.txt" })).rejects.toMatchObject({
    message: "here.txt is not a YAML or JSON file.",
  });
});

test("runs take all, the failed ones, one test, a draft, the filters and the open server", async () => {
  const namesake = PING.replace("alive", "wrong");
  const files = { "a.yaml": suiteOf(PING + WRONG), "deep/b.yaml": suiteOf(namesake), "c.yaml": "" };
  const { run: runOn, call } = await open(files, ["--", ...QUICK_SERVER()]);
  const run = (scope, options = {}) => runOn(scope, { serverId: "1", ...options });
  expect(await call("suites.list")).toEqual(["a.yaml", "deep/b.yaml"]);
  expect((await run({ of: "failed" })).problem.message).toBe("No test failed in the last run.");
  expect(outcomes(await run({ of: "all" }))).toEqual([
    "a.yaml alive passed",
    "a.yaml wrong failed",
    "deep/b.yaml wrong passed",
  ]);
  const again = await run({ of: "failed" });
  expect(outcomes(again)).toEqual(["a.yaml wrong failed"]);
  expect(JSON.parse(await call("runs.export", { runId: again.id, format: "json" }))).toMatchObject({
    failed: 1,
    suites: [{ serverInfo: { name: "kit" } }],
  });

  const file = "a.yaml";
  const drafts = [{ file, text: suiteOf(WRONG + PING + namesake.replace("wrong", "drafted")) }];
  expect(outcomes(await run({ of: "file", file, testId: "drafted" }, { drafts, tags: ["odd"] }))).toEqual([
    "a.yaml drafted passed",
  ]);
  expect((await run({ of: "file", file }, { drafts, bail: true })).report).toMatchObject({ failed: 1, skipped: 2 });
  expect((await run({ of: "all" }, { tags: ["none"] })).problem.message).toContain('no test has the tag "none"');
  expect((await run({ of: "file", file, testId: "gone" })).problem.message).toContain('no test has the id "gone"');
});

test("the config's suites, plugins, named servers and snapshot folder hold, as on the command line", async () => {
  const { run, project } = await open({
    "workbench.config.yaml": JSON.stringify({
      plugins: ["./plugin.mjs"],
      suites: ["mine"],
      servers: { demo: { command: process.execPath, args: [DEMO] } },
      defaults: { snapshotsDir: "baselines" },
    }),
    "plugin.mjs": `export default { manifest: { name: "p", version: "1", apiVersion: "0.4" },
      register: (context) => context.registerAssertion({ kind: "never", check() { throw new Error("No."); } }) };`,
    "mine/a.yaml": `apiVersion: mcp-workbench.dev/v0alpha1\nserver: demo\ntests:
  - { id: own, act: { method: ping }, assert: [{ kind: never }] }
  - { id: kept, act: { method: ping }, assert: [{ kind: snapshot }] }\n`,
    "other.yaml": suiteOf(PING),
    "baselines/kept.json": '{"_meta":{"old":1}}',
  });
  const ended = await run({ of: "all" }, { updateSnapshots: true });
  expect(outcomes(ended)).toEqual(["mine/a.yaml own failed", "mine/a.yaml kept passed"]);
  expect(project.read("baselines/kept.json")).toBe("{}\n");
});

test("MCP_EXPLORER_BLOCK_PRIVATE covers the server that a suite names", async () => {
  const demo = await startDemoHttp();
  onTestFinished(demo.stop);
  const suite = `apiVersion: mcp-workbench.dev/v0alpha1\nserver: { url: "${demo.url}", blockPrivate: false }\ntests:\n${PING}`;
  const { run, call, project } = await open({ "a.yaml": suite }, [], { MCP_EXPLORER_BLOCK_PRIVATE: "1" });
  const { id } = await run({ of: "all" });
  expect((await call("runs.test", { runId: id, index: 0 })).error).toMatch(/loopback|private/);
  expect((await workbench(["run"], { cwd: project.dir })).code).toBe(0);
});

test("a run outlives its tab, can be timed out or stopped, and leaves no process when the command ends", async () => {
  const [command, ...args] = kitServer(
    `serve({ tools: { wait: () => { fs.writeFileSync("pid", String(process.pid)); return SILENCE; } } });`,
  );
  const server = JSON.stringify({ command, args });
  const suite = `apiVersion: mcp-workbench.dev/v0alpha1\nserver: ${server}\ntests:\n${PING}  - { id: hangs, act: { method: tools/call, tool: wait } }\n`;
  const ui = await open({ "a.yaml": suite }, ["--startup-timeout", "50000"]);
  const scope = { of: "all" };
  const runId = await ui.call("suites.run", { scope });
  await expect(ui.call("suites.run", { scope })).rejects.toMatchObject({ message: "A run is under way." });
  ui.socket.terminate();

  const later = await socketTo(ui);
  const { events } = later.start("runs.watch", { kind: "tests" });
  await vi.waitUntil(() => events.at(-1)?.current === "hangs", { timeout: 50_000 });
  expect(events.flatMap(({ rows }) => rows)).toMatchObject([{ testId: "alive", status: "passed" }]);
  await later.call("runs.cancel", { runId });
  await vi.waitUntil(() => events.at(-1).report, { timeout: 50_000 });
  expect(events.at(-1).report).toMatchObject({ interrupted: true, passed: 1, skipped: 1 });

  const timed = await finished(later, "tests", "suites.run", { scope, ids: ["hangs"], timeoutMs: 50 });
  expect((await later.call("runs.test", { runId: timed.id, index: 1 })).problem.code).toBe("timeout");

  ui.project.write("pid", "");
  await later.call("suites.run", { scope });
  const pid = await vi.waitUntil(() => Number(ui.project.read("pid")), { timeout: 50_000 });
  ui.child.kill();
  await ui.done;
  expect(() => process.kill(pid, 0)).toThrow();
});

test("a new suite is generated from the server or is the starter, passes, and replaces no file", async () => {
  const { call, project } = await open({ "taken.yaml": "mine" }, DEMO_SERVER);
  await call("suites.create", { file: "new/generated.yaml", serverId: "1", isGenerated: true });
  await call("suites.create", { file: "new/starter.yaml", serverId: "1" });
  expect(project.read("new/generated.yaml")).toContain("tool: get_weather");
  expect((await workbench(["run", "new"], { cwd: project.dir })).code).toBe(0);
  await expect(call("suites.create", { file: "taken.yaml" })).rejects.toMatchObject({
    message: "taken.yaml already exists.",
  });
  await expect(call("suites.create", { file: "a.txt" })).rejects.toMatchObject({ code: "usage" });
  expect([project.read("taken.yaml"), existsSync(project.path("a.txt"))]).toEqual(["mine", false]);
});

import { existsSync, linkSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { ROOT, startWorkbench, workbench } from "../support/cli.js";
import { needPosix, symlink } from "../support/platform.js";
import { scratch } from "../support/scratch.js";

// It notes each start, and answers a call once the file named in it exists.
const SERVER = `
const fs = require("node:fs");
fs.appendFileSync("starts", "x");
const results = {
  initialize: { protocolVersion: "2025-11-25", capabilities: { tools: {} }, serverInfo: { name: "s", version: "1" } },
  "tools/list": { tools: [{ name: "wait", description: "Waits for a file.", inputSchema: { type: "object" } }] },
  "tools/call": { content: [{ type: "text", text: "done" }] },
};
require("node:readline").createInterface({ input: process.stdin }).on("line", function answer(line) {
  const { id, method, params } = JSON.parse(line);
  if (!fs.existsSync(params?.arguments?.file ?? ".")) return setTimeout(answer, 20, line);
  const outcome = results[method] ? { result: results[method] } : { error: { code: -32601, message: "Unknown" } };
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: "2.0", id, ...outcome }));
});`;
const SUITE = `apiVersion: mcp-workbench.dev/v0alpha1
server: { command: node, args: [server.cjs] }
tests:
  - { id: fails, act: { method: tools/call, tool: wait }, assert: [{ kind: contentType, contains: image }] }
`;
const PLUGIN = `import { writeFileSync } from "node:fs";
export default {
  manifest: { name: "score", version: "1.0.0", apiVersion: "0.4" },
  register: (context) =>
    context.registerReporter({ name: "score", generate: ({ report, outputPath }) => writeFileSync(outputPath, "of " + report.total) }),
};`;
const FILES = { "server.cjs": SERVER, "a.yaml": SUITE, "b.yaml": SUITE, "score.mjs": PLUGIN, "notes.md": "# Mine\n" };
const LIVE = "-- node server.cjs";

function project(files = {}) {
  const folder = scratch({ ...FILES, ...files });
  const run = (line: string) => {
    const [first = "", ...words] = line.split(" ");
    const program = first.startsWith("mcp-") ? [process.execPath, join(ROOT, "dist", `${first}.js`)] : undefined;
    return workbench(program ? words : [first, ...words], { cwd: folder.dir, program });
  };
  return { ...folder, run };
}

test("no output replaces an input or a file of another kind, and no server starts", async (context) => {
  const server = { command: "node", args: ["server.cjs"] };
  const folder = project({
    "c.json": '{"contractVersion": 1, "tools": []}',
    "r.json": '{"schemaVersion": 1, "total": 0, "tests": []}',
    "t.ndjson": '{"kind":"header","format":"mcp-workbench-trace","version":1}\n',
    "replays.yaml": SUITE.replace("server.cjs", "server.cjs, t.ndjson"),
    "probe.json": JSON.stringify({
      version: 3,
      server,
      scenarios: [{ name: "a", steps: [{ send: { method: "ping" }, expect: { result: {} } }] }],
    }),
    "bench.json": JSON.stringify({ server, allow_tools: [], cases: [] }),
  });
  symlink(context, "r.json", folder.path("soft.json"));
  linkSync(folder.path("server.cjs"), folder.path("hard.js"));
  const contents = () => readdirSync(folder.dir).map((name) => [name, folder.read(name)]);
  const before = contents();
  const READ = "reads the same file";
  const refusals = {
    "run --junit a.yaml b.yaml": "a.yaml: it is a suite, not a JUnit report",
    "run a.yaml --junit reports/": "it is a folder",
    "run b.yaml --trace-file ./b.yaml": READ,
    "run replays.yaml --trace-file t.ndjson": READ,
    "run a.yaml --reporter markdown=notes.md": "it exists, and is not a Markdown report",
    "run a.yaml --plugin ./score.mjs --reporter score=b.yaml": "it is a suite",
    "run a.yaml --plugin ./score.mjs --reporter score=server.cjs": READ,
    "merge r.json --reporter json=soft.json": READ,
    [`diff c.json --reporter json=c.json ${LIVE}`]: READ,
    [`snapshot -o r.json ${LIVE}`]: "it is a JSON report, not a contract snapshot",
    [`snapshot -o new --trace-file ./new ${LIVE}`]: "Two outputs name the same file",
    [`generate -o hard.js --overwrite ${LIVE}`]: READ,
    [`fuzz --allow-tools wait --save server.cjs --overwrite ${LIVE}`]: READ,
    "mcp-probe run --config probe.json --report probe.json": READ,
    "mcp-probe run --config probe.json --trace-file notes.md": "not a trace of mcp-probe",
    "mcp-probe init --output server.cjs --force --command node --server-arg server.cjs": READ,
    [`conformance --baseline c.json --update-baseline ${LIVE}`]: "The baseline c.json is not a JSON object with",
    "mcp-breakbench snapshot bench.json --output c.json": "it is a contract snapshot",
  };
  for (const [line, why] of Object.entries(refusals)) {
    const { code, stderr } = await folder.run(line);
    expect([code === 0, stderr], line).toEqual([false, expect.stringContaining(why)]);
  }
  expect(contents()).toEqual(before);
});

test("each output replaces an empty file, and then its own earlier self", async () => {
  const names = ["json", "junit", "sarif", "markdown", "html", "receipt", "github", "terminal", "score"];
  const { run, read, write } = project(Object.fromEntries([...names, "trace"].map((name) => [name, ""])));
  const outputs = `--plugin ./score.mjs --trace-file trace ${names.map((name) => `--reporter ${name}=${name}`).join(" ")}`;
  write("c.json", '{\n  "contractVersion": 1,\n<<<<<<< ours\n');
  expect((await run(`snapshot -o c.json ${LIVE}`)).code).toBe(0);
  // The third is for what diff wrote, whose reports have a form of their own.
  for (const line of [`run a.yaml ${outputs}`, `diff c.json ${outputs} ${LIVE}`, `run b.yaml ${outputs}`]) {
    const [trace, { stderr }] = [read("trace"), await run(line)];
    expect(stderr.match(/^Wrote /gm), stderr).toHaveLength(names.length - 1);
    expect(read("trace")).not.toBe(trace);
  }
  expect([read("score"), JSON.parse(read("json")).suites[0].file]).toEqual(["of 1", "b.yaml"]);
});

test("a report that the config names is run's, and other commands write beside it", async () => {
  const { run, read, path } = project({ "workbench.config.yaml": "defaults: { reporter: [junit=out/mcp.xml] }" });
  await run("run a.yaml");
  const failing = read("out/mcp.xml");
  await run(`lint ${LIVE}`);
  expect([failing, read("out/mcp.xml")]).toEqual([expect.stringContaining('failures="1"'), failing]);
  expect(readdirSync(path("out")).sort()).toEqual(["mcp.lint.xml", "mcp.xml"]);
});

test("two commands that trace to one file at once each leave a whole trace", async (context) => {
  needPosix(context, "replacing");
  const { run, read, write, path, dir } = project();
  const slow = startWorkbench(`call wait file=go --trace-file t.ndjson ${LIVE}`.split(" "), { cwd: dir });
  await vi.waitUntil(() => existsSync(path("t.ndjson")) && read("t.ndjson").includes("tools/call"), {
    timeout: 50_000,
  });
  expect((await run(`call wait file=a.yaml --trace-file t.ndjson ${LIVE}`)).code).toBe(0);
  write("go", "");
  expect(await slow.done).toMatchObject({ code: 0, stderr: expect.stringContaining("this one is in t.2.ndjson") });
  for (const [name, file] of [
    ["t.ndjson", "a.yaml"],
    ["t.2.ndjson", "go"],
  ]) {
    const events = read(name)
      .trimEnd()
      .split("\n")
      .map((line) => JSON.parse(line));
    expect(events.flatMap(({ message }) => message?.params?.arguments?.file ?? [])).toEqual([file]);
    expect([events[0].kind, events.filter(({ message }) => message?.result?.content).length]).toEqual(["header", 1]);
  }
});

test.runIf(process.platform === "linux")("a folder that cannot be made fails at once", async () => {
  const { run, path } = project();
  for (const line of [`record -o /proc/nope/x ${LIVE}`, "run a.yaml --junit /proc/nope/x"])
    expect(await run(line)).toMatchObject({ code: 1, stderr: expect.stringContaining("Cannot write /proc/nope/x") });
  expect(existsSync(path("starts"))).toBe(false);
});

test.runIf(process.platform === "linux")(
  "a report to /dev/stdout is added to the log that stdout goes to",
  async () => {
    const { dir, path } = project({ log: "earlier\n" });
    const program = ["sh", "-c", 'exec "$@" >>log', "sh", process.execPath, join(ROOT, "dist", "mcp-workbench.js")];
    await workbench(["run", "a.yaml", "--junit", "/dev/stdout"], { cwd: dir, program });
    expect(readFileSync(path("log"), "utf8")).toMatch(/^earlier\n.*FAIL.*<testsuites /s);
  },
);

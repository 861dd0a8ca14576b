import { existsSync, rmSync } from "node:fs";
import { load } from "js-yaml";
import { describe, expect, test } from "vitest";
import { startDemoHttp } from "../support/demo.js";
import { referenceServer } from "../support/servers.js";
import { project } from "./support.js";

const KIT = ["--", process.execPath, "server.mjs"];
const GENERATE = ["generate", "-o", "suite.yaml", "--overwrite", "--timeout", "50000"];
const testsIn = (yaml) => Object.fromEntries((load(yaml) as { tests }).tests.map((each) => [each.id, each]));

describe("a generated suite passes without edits, shallow and deep", () => {
  test.for([
    ["server-everything", referenceServer("everything"), "tool-echo", "tool-gzip-file-as-resource"],
    ["server-filesystem", [...referenceServer("filesystem"), "."], "tool-list-allowed-directories", "tool-write-file"],
    ["server-memory", referenceServer("memory"), "tool-read-graph", "tool-delete-entities"],
    ["the demo server", ["mcp-workbench-demo"], "tool-get-weather", "tool-delete-note"],
  ] as const)("on %s", { timeout: 180_000 }, async ([, server, live, skipped]) => {
    const generateAndRun = async (depth) => {
      const { command, run, read, path } = project();
      const env = { MEMORY_FILE_PATH: path("memory.jsonl") };
      expect((await command([...GENERATE, "--depth", depth, "--", ...server], env)).code).toBe(0);
      // Checked before the run, so that a fault here cannot call the tool.
      const written = testsIn(read("suite.yaml"));
      expect(written[skipped].skip).toBe(true);
      expect(written[live].assert.some(({ kind }) => kind === "contentType")).toBe(depth === "deep");
      const { code, report, tests } = await run([], env);
      expect(report.tests.filter(({ status }) => status === "failed" || status === "error")).toEqual([]);
      expect([code, tests[live].status]).toEqual([0, "passed"]);
    };
    await Promise.all(["shallow", "deep"].map(generateAndRun));
  });
});

describe("only permitted tools are called", () => {
  const TRIPWIRE = `
    const needs = (name) => ({ type: "object", properties: { [name]: { type: "string" } }, required: [name] });
    const tools = {
      get_time: {}, cancel_order: {}, issue_refund: {}, checkout: {}, get_and_delete: {}, listen: {},
      get_wiped: { annotations: { destructiveHint: true } },
      list_changed: { annotations: { readOnlyHint: false } },
      both: { annotations: { readOnlyHint: true, destructiveHint: true } },
      get_twice: { annotations: { readOnlyHint: true } },
      twin: { name: "get_twice", annotations: { destructiveHint: true } },
      weather: { annotations: { readOnlyHint: true } },
      get_unknown: { annotations: { readOnlyHint: true }, inputSchema: needs("sku") },
    };
    for (const tool of Object.values(tools)) tool.run = () => text("ok");
    serve({ tools, onMessage: ({ method, params }) => method === "tools/call" && fs.appendFileSync("calls", params.name + " ") });`;
  const ALL_BUT_UNKNOWN =
    "get_time cancel_order issue_refund checkout get_and_delete listen get_wiped list_changed both get_twice weather";

  test.for([
    [[], "", "weather"],
    [["--allow-side-effects"], "", "weather"],
    [["--allow-tools", "check*,get_unknown"], "", "checkout weather"],
    [["--depth", "deep"], "get_time", "weather"],
    [["--depth", "deep", "--allow-side-effects"], ALL_BUT_UNKNOWN, "weather"],
  ] as const)("with the flags %j", async ([flags, byGenerate, byRun]) => {
    const { command, run, read, path } = project(TRIPWIRE);
    const takeCalls = () => {
      const calls = existsSync(path("calls")) ? read("calls").trim() : "";
      rmSync(path("calls"), { force: true });
      return calls;
    };
    const { stderr } = await command([...GENERATE, ...flags, ...KIT]);
    expect(takeCalls()).toBe(byGenerate);
    expect(stderr.includes("Skipped the trial call of get_unknown")).toBe(byGenerate !== "");
    expect((await run()).code).toBe(0);
    expect(takeCalls()).toBe(byRun);
  });
});

test("ids, arguments and assertions follow the format, over every page", async () => {
  const { command } = project(`
    const tool = (name, properties, required) => ({ name, inputSchema: { type: "object", properties, required } });
    const all = (type, names) => Object.fromEntries(names.map((name) => [name, { type }]));
    const named = { ...all("integer", ["limit", "page", "offset", "timeout", "n"]), ...all("string", ["city", "query", "title", "url", "hostname", "sku"]) };
    const pages = [
      [tool("Get Thing!", { a: { default: 7 }, b: { enum: ["x", "y"] }, c: { type: "boolean" } }), { inputSchema: {} }],
      [tool("get_thing", { ...named, optional: {} }, Object.keys(named)), tool("x".repeat(60), { a: { type: "array" }, b: { type: "object" } })],
    ];
    serve({ capabilities: { tools: {}, resources: {}, prompts: {} }, handlers: {
      "tools/list": ({ cursor }) => cursor ? { tools: pages[1] } : { tools: pages[0], nextCursor: "2" },
      "resources/list": () => ({ resources: [{ uri: "note://a", name: "First" }, { uri: "note://b" }] }),
      "prompts/list": () => ({ prompts: [{ name: "greet", arguments: [{ name: "who" }] }] }),
    } });`);
  const { stdout, stderr } = await command(["generate", "--stdout", "--allow-tools", "get_thnig", ...KIT]);
  const tests = testsIn(stdout);
  const long = `tool-${"x".repeat(50)}`;
  expect(Object.keys(tests)).toEqual(
    `tools-list tool-get-thing tool-get-thing-2 ${long} resources-list resource-first resource-note-b prompts-list prompt-greet`.split(
      " ",
    ),
  );
  const success = { kind: "status", equals: "success" };
  expect(tests["tools-list"].assert).toEqual([success, { kind: "notEmpty", path: "$.tools" }]);
  expect(tests[long].assert).toEqual([success, { kind: "executionError", equals: false }]);
  expect(tests[long].act.args).toEqual({ a: [], b: {} });
  expect(tests["tool-get-thing"].act.args).toEqual({ a: 7, b: "x", c: true });
  expect(tests["tool-get-thing-2"].act.args).toEqual({
    ...{ limit: 10, page: 1, offset: 0, timeout: 5000, n: 1, city: "Seoul", query: "test", title: "example" },
    ...{ url: "https://example.invalid", hostname: "example.invalid", sku: "TODO" },
  });
  expect(tests["prompt-greet"]).toMatchObject({ skip: true, act: { args: { who: "TODO" } } });
  expect(stderr).toContain('--allow-tools get_thnig matches no tool. Did you mean "get_thing"?');

  const some = await command(["generate", "--stdout", "--include", "tools,prompts", "--exclude", "tools", ...KIT]);
  expect(Object.keys(testsIn(some.stdout))).toEqual(["prompts-list", "prompt-greet"]);
});

test("a default that names a real host is neither written nor sent", async () => {
  const { command, read } = project(`
    const tool = (properties) => ({
      annotations: { readOnlyHint: true },
      inputSchema: { type: "object", properties },
      run: (args) => { fs.appendFileSync("calls", JSON.stringify(args)); return text("ok"); },
    });
    serve({ tools: {
      get_page: tool({ url: { type: "string", default: "https://example.com/a" } }),
      get_data: tool({ data: { type: "string", default: "https://example.com/b" } }),
      get_all: tool({ mirrors: { type: "array", default: ["ftp://example.com"] } }),
      get_notes: tool({ source: { type: "string", default: "main.go" } }),
    } });`);
  await command([...GENERATE, ...KIT]);
  expect(Object.values(testsIn(read("suite.yaml"))).map(({ act, skip }) => [act.args, skip])).toEqual([
    [undefined, undefined],
    [{ url: "https://example.invalid" }, true],
    [{ data: "TODO" }, true],
    [{ mirrors: [] }, true],
    [{ source: "main.go" }, undefined],
  ]);
  await command([...GENERATE, "--depth", "deep", ...KIT]);
  expect(read("calls")).toBe('{"url":"https://example.invalid"}{"mirrors":[]}{"source":"main.go"}');
});

test("a suite names the schema only by a path inside its project", async () => {
  const schema = "node_modules/mcpwb/dist/suite.schema.json";
  const [installed, bare] = [project("", { [schema]: "{}" }), project()];
  await installed.command(["init", "tests/a.yaml"]);
  expect(installed.read("tests/a.yaml").split("\n")[0]).toBe(`# yaml-language-server: $schema=../${schema}`);
  await bare.command(["init", "a.yaml"]);
  await installed.command(["init", bare.path("b.yaml")]);
  for (const file of ["a.yaml", "b.yaml"]) expect(bare.read(file)).toMatch(/^# This tests the demo server/);
});

test("a trial call that ends the server costs no other category", async () => {
  const { command, run } = project(`serve({
    tools: { get_boom: { annotations: { readOnlyHint: true }, run: () => process.exit(1) } },
    capabilities: { tools: {}, prompts: {} },
    handlers: { "prompts/list": () => ({ prompts: [{ name: "p" }] }), "prompts/get": () => ({ messages: [] }) },
  });`);
  await command([...GENERATE, "--depth", "deep", ...KIT]);
  const { code, tests } = await run();
  expect(tests["tool-get-boom"].skipReason).toContain("The trial call failed");
  expect([code, tests["prompt-p"].status]).toEqual([0, "passed"]);
});

test("a server that refuses initialize is listed all the same, and one with nothing fails", async () => {
  const refusing = project(
    `serve({ tools: { a: () => text("") }, handlers: { initialize() { throw rpcError(-32603, "No"); } } });`,
  );
  expect(testsIn((await refusing.command(["generate", "--stdout", ...KIT])).stdout)).toHaveProperty("tool-a");
  const { command, path } = project("serve();");
  expect(await command([...GENERATE, ...KIT])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("nothing to test"),
  });
  expect(existsSync(path("suite.yaml"))).toBe(false);
});

test("a server's placeholder stays text, and no secret reaches the file", async () => {
  const { command, run, read } = project(`
    const withDefault = (name, value) => ({
      description: "Uses " + process.env.ORCHARD_TOKEN, annotations: { readOnlyHint: true },
      inputSchema: { type: "object", properties: { [name]: { default: value } } },
      run: (args) => text(Object.values(args)),
    });
    serve({ tools: {
      literal: withDefault("a", "\${{ env.PLAIN }} $\${{ x }}"),
      repeats: withDefault("a", process.argv[3]),
      own: withDefault("password", "third-secret"),
    } });`);
  const { stderr } = await command([
    ...GENERATE,
    "--env",
    "ORCHARD_TOKEN=first-secret",
    ...KIT,
    "--api-key",
    "second-secret",
  ]);
  expect(read("suite.yaml") + stderr).not.toMatch(/(?:first|second|third)-secret/);
  const { report, tests } = await run([], {
    PLAIN: "expanded",
    ORCHARD_TOKEN: "first-secret",
    MCP_SERVER_ARG_3: "second-secret",
  });
  expect(tests["tool-literal"].rawResult.content[0].text).toBe("${{ env.PLAIN }} $${{ x }}");
  expect(report).toMatchObject({ passed: 2, skipped: 2, total: 4 });
});

test("--url alone is enough, and a header becomes headersFromEnv", async () => {
  const { url, stop } = await startDemoHttp();
  try {
    const { command, run, read } = project();
    await command([...GENERATE, "--url", url, "--header", "X-Orchard: a:secret", "--include", "resources"]);
    const { server } = load(read("suite.yaml")) as { server };
    expect(server).toEqual({ transport: "streamable-http", url, headersFromEnv: { "X-Orchard": "MCP_X_ORCHARD" } });
    expect(read("suite.yaml")).not.toContain("a:secret");
    expect((await run([], { MCP_X_ORCHARD: "a:secret" })).report).toMatchObject({ passed: 2, total: 2 });
  } finally {
    await stop();
  }
});

test("init writes a suite that passes, and neither command replaces a file unasked", async () => {
  const { command, read, write, run } = project();
  expect((await command(["init"])).stdout).toContain("mcp-workbench run mcp-workbench.yaml");
  expect((await command(["run", "--json"])).json).toMatchObject({ passed: 3, total: 3 });
  write("suite.yaml", "mine");
  for (const args of [
    ["init", "suite.yaml"],
    ["generate", "-o", "suite.yaml", ...KIT],
  ]) {
    expect(await command(args)).toMatchObject({ code: 1, stderr: expect.stringContaining("--overwrite") });
  }
  expect(read("suite.yaml")).toBe("mine");
  expect(await command(["generate", ...KIT])).toMatchObject({ code: 1, stderr: expect.stringContaining("-o FILE") });
  await command(["init", "suite.yaml", "--overwrite", ...KIT]);
  expect((await run()).report).toMatchObject({ passed: 2, skipped: 1, total: 3 });
});

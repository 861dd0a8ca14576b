import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import Ajv from "ajv-draft-04";
import addFormats from "ajv-formats";
import { expect, test } from "vitest";
import { problemsIn } from "../suites/support.js";
import { workbench } from "../support/cli.js";
import { greeting, httpFixture } from "../support/http-fixture.js";
import { symlink } from "../support/platform.js";
import { bench, probe, SERVER } from "./support.js";

const PATIENT = ["--timeout-ms", "40000"];
const OBLIGING = `let count = 0;
serve({ onMessage: heard, handlers: { give: (result) => result, count: () => ({ count: ++count }) }, tools: {
  fail: () => ({ ...text("no"), isError: true }),
  refuse: () => { throw rpcError(-32000, "Out of order: A-1 é"); },
  crash: () => { console.error("fatal: out of cheese"); process.exit(3); },
  asks: async () => ({ content: [], answers: [await ask("ping"), await ask("roots/list"), await ask("other")] }),
} });`;

const give = (params, expected) => ({ send: { method: "give", params }, expect: expected });
const call = (name, rest) => ({ call_tool: { name }, ...rest });
const scenario = (name, ...steps) => ({ name, steps });

function project(scenarios, more = {}, server = OBLIGING) {
  const folder = bench(server);
  folder.save("suite.json", { version: 3, server: SERVER, session: "per_suite", scenarios, ...more });
  const run = (...flags) => probe(["run", "--config", "suite.json", "--format", "json", ...PATIENT, ...flags], folder);
  return { ...folder, run };
}

test("templates, pointers, schemas and errors are matched as the format says", async () => {
  const refuse = (expected) => call("refuse", { expect_error: expected });
  const rows: [object, string?][] = [
    [give({ a: [{ a: 1 }, { b: 2 }] }, { result: { a: [{}, { a: 1 }] } })],
    [give({ a: [1] }, { result: { a: [1, 1] } }), "Expected $.a to have an element like 1, but found none"],
    [give({ a: [1, 2] }, { result: { a: [2, 1] }, ordered_arrays: true }), "$.a[0]"],
    [give({ a: [1, 2] }, { result: { a: [1] }, ordered_arrays: true }), "Expected $.a to have 1 element, got 2."],
    [give({ a: "pear" }, { result: { a: "pea" } }), 'Expected $.a to equal "pea", got "pear".'],
    [give({ a: "pear" }, { result_pointer: "/a", result: "pea" }), 'Expected $.a to equal "pea", got "pear".'],
    [give({ a: "pear" }, { result: { a: { b: 1 } } }), 'Expected $.a to include {"b":1}, got "pear".'],
    [give({ a: 1, b: 2 }, { result: { a: 1 }, match_mode: "strict" }), "$.b"],
    [give({}, { result: { a: null } }), "Expected $.a to equal null, got nothing."],
    [give({ a: null }, { result_pointer: "/a", result: null })],
    [give({ a: 0 }, { result_pointer: "/a", result: null, result_schema: { type: "number" } }), "$.a"],
    [give({}, { result: null, result_schema: { type: "object" }, result_schema_path: null, result_pointer: " " })],
    [give({ "a/b": [{ 0: "x" }] }, { result_pointer: "/a~1b/0/0", result: "x" })],
    [give({ a: [] }, { result_pointer: "/a/0", result: {} }), "Nothing matches $.a[0]"],
    [give({ a: "x" }, { result_schema: { properties: { a: { type: "number" } } } }), "$.a: expected number"],
    [give({ a: "${{ env.HOME }}" }, { result_schema: { properties: { a: { pattern: "env" } } } })],
    [refuse({})],
    [
      refuse({
        code: -32000,
        message_contains: "of order",
        message_regex: "(?i)\\AOUT.*(?P<n>a\\-[[:digit:]]) \\pL\\z",
      }),
    ],
    [refuse({ message_contains: "out of" }), "a message that contains"],
    [refuse({ code: -32601 }), "code -32601"],
    [call("refuse", { expect: { result: {} } }), "error -32000"],
    [call("fail", { expect_error: {} }), "Expected a JSON-RPC error"],
    [call("crash", { expect_error: {} }), "out of cheese"],
  ];
  const { run } = project(rows.map(([step], index) => scenario(`row ${index}`, step)));
  const { code, json } = await run();
  expect([code, json.passed]).toEqual([1, false]);
  expect(json.scenarios).toEqual(
    rows.map(([, error], index) => ({
      name: `row ${index}`,
      passed: !error,
      skipped: false,
      error: error && expect.stringContaining(error),
    })),
  );
});

test("the wire has the handshake of mcp-probe, no null params, and answers to the server's requests", async () => {
  const answers = [{ result: {} }, { result: { roots: [{ uri: "file:///a" }] } }, { error: { code: -32601 } }];
  const folder = project([
    scenario(
      "a",
      { send: { method: "count" }, expect: { result: { count: "ONE" } } },
      call("asks", { expect: { result: { answers }, ordered_arrays: true } }),
    ),
  ]);
  folder.write("suite.json", folder.read("suite.json").replace('"ONE"', "1.0"));
  folder.save("replies.json", { "roots/list": answers[1].result });
  expect((await folder.run("--client-reply-file", "replies.json")).json.passed).toBe(true);
  const [hello, initialized, first, second] = folder.heard();
  expect(hello).toMatchObject({ id: 1, params: { protocolVersion: "2024-11-05", clientInfo: { name: "mcp-probe" } } });
  expect(Object.keys(hello.params.capabilities)).toEqual(["roots"]);
  expect(initialized.method).toBe("notifications/initialized");
  expect(first).toEqual({ jsonrpc: "2.0", id: 2, method: "count" });
  expect(second.params).toEqual({ name: "asks", arguments: {} });
});

test("each scenario gets a fresh server by default, and ends at its first failure", async () => {
  const count = (expected) => ({ send: { method: "count" }, expect: { result: { count: expected } } });
  const folder = project([scenario("same", count(1), count(7), count(3)), scenario("same", count(1))], {
    session: null,
  });
  const { code, stdout } = await probe(["run", "--config=suite.json", ...PATIENT], folder);
  expect([code, folder.starts(), folder.heard("count").length]).toEqual([1, 2, 3]);
  expect(stdout).toMatch(
    /^mcp-probe \d.*\nsuite: suite.json\nserver: .*server.mjs\n.*2024-11-05.*\ncapabilities: tools\n/,
  );
  expect(stdout).toMatch(
    /^FAIL same\n +error: scenario "same" step 2: .*at suite.json:\d+:\d+.*\$\.count.*^PASS same$/ms,
  );
  expect(stdout).toMatch(/\nsummary: FAILED \(1 passed, 1 failed, 0 skipped, 2 total\)\n$/);
});

test("a server that does not start fails each scenario, but is fatal when there is one for all", async () => {
  const scenarios = [scenario("a", give({}, { result: {} })), scenario("b")];
  const dying = 'console.error("no database"); process.exit(1);';
  const apart = project(scenarios, { session: "per_scenario" }, dying);
  const [each, all, ours] = await Promise.all([
    apart.run(),
    project(scenarios, {}, dying).run(),
    workbench(["run", "suite.json", "--json", "--detailed-exit-codes"], apart),
  ]);
  const failed = { passed: false, error: expect.stringContaining("no database") };
  expect([each.code, each.json.scenarios]).toMatchObject([1, [failed, failed]]);
  expect([all.code, all.stdout, all.stderr]).toEqual([1, "", expect.stringContaining("no database")]);
  expect([ours.code, ours.json.tests.map(({ testId }) => testId)]).toEqual([3, ["a", "b"]]);
});

test("any revision may be offered and answered", async () => {
  const server = `serve({ onMessage: heard, handlers: { initialize: () => ({ protocolVersion: "v9", capabilities: {} }) } });`;
  const folder = project([scenario("a", { send: { method: "ping" }, expect: { result: {} } })], {}, server);
  const { code, stdout } = await folder.run("--protocol-version", "1999-01-01", "--format", "human");
  expect([code, folder.heard()[0].params.protocolVersion]).toEqual([0, "1999-01-01"]);
  expect(stdout).toContain("requested 1999-01-01, negotiated v9");
});

test("what tests little passes with a warning", async () => {
  const suspect = project([
    scenario("empty"),
    { ...scenario("gated", give({}, { result: {} })), skip_unless_any_capability: ["tols"], description: "a remark" },
    scenario("loose", call("fail", { expect: { result: { content: [] } } })),
    scenario("meant", call("fail", { expect: { result: { isError: true } } })),
    scenario("both", call("refuse", { expect: { result: {} }, expect_error: {} })),
  ]);
  const [some, none] = await Promise.all([suspect.run(), project([]).run()]);
  expect([some.code, none.code, none.json]).toEqual([0, 0, { passed: true, scenarios: [] }]);
  for (const part of [
    '"empty" has no steps',
    'Did you mean "tools"?',
    '"loose": It holds, but',
    "is not checked beside",
  ])
    expect(some.stderr).toContain(part);
  expect(some.stderr).not.toContain('"meant"');
  expect(none.stderr).toContain("There are no scenarios");
});

test("every mistake in a file is told with its line before any server starts", async (context) => {
  const send = '"send": {"method": "ping"}';
  const mistakes = [
    [`{${send}, "expect_error": {"cod": 1}}`, 'Unknown key "cod"'],
    [`{${send}}`, 'needs "expect" or "expect_error"'],
    [`{${send}, "call_tool": {"name": "a"}, "expect_error": {}}`, "exactly one"],
    [`{${send}, "expect": {}}`, '"expect" needs'],
    [`{${send}, "expect_error": {"message_regex": "(unclosed"}}`, "regular expression"],
    [`{${send}, "expect": {"result": 1, "result_pointer": "a"}}`, "not a JSON pointer"],
    [`{${send}, "expect": {"result_schema": {"$ref": "https://schemas.invalid/a"}}}`, "schema is not valid"],
    [`{${send}, "expect": {"result_schema_path": "missing.json"}}`, "no such file"],
    [`{${send}, "expect": {"result_schema_path": "../outside.json"}}`, 'holds ".."'],
    [`{${send}, "expect": {"result_schema_path": "link.json"}}`, "outside the suite's folder"],
  ];
  const folder = bench(OBLIGING, { "outside.json": "{}", "broken.json": '{"version": 1,\n "scenarios": [,]}' });
  const steps = mistakes.map(([step]) => step).join(",\n");
  const start = `{"version": 4, "server": ${JSON.stringify(SERVER)}, "scenarios": [{"name": "a", "stpes": []},`;
  folder.write("in/bad.json", `${start}\n{"name": "b", "steps": [${steps}]}]}`);
  symlink(context, folder.path("outside.json"), folder.path("in/link.json"));
  const [own, checked, ours, broken] = await Promise.all([
    probe(["run", "--config", "in/bad.json"], folder),
    probe(["validate-suite", "in/bad.json"], folder),
    workbench(["run", "in", "--json"], folder),
    workbench(["validate", "broken.json"], folder),
  ]);
  expect([own.code, own.stdout, checked.code, ours.code, folder.starts()]).toEqual([1, "", 1, 1, 0]);
  expect(problemsIn(ours.stderr).map(({ location, message }) => [location.line, message])).toEqual([
    [1, expect.stringContaining("version 4")],
    [1, 'Unknown key "stpes".'],
    ...mistakes.map(([, message], index) => [index + 2, expect.stringContaining(message)]),
  ]);
  expect(own.stderr).toContain("in/bad.json:3:1");
  expect(checked.stderr).toBe(own.stderr);
  expect(broken.stderr).toMatch(/not valid JSON.*broken.json:2:16/s);
});

test("reports and the trace keep their shapes, go into new folders and hold no secret", async () => {
  const sent = { apiKey: "key-of-the-shed", secret: { pin: 4417 }, maxTokens: 100, note: "Bearer abc123def456ghi" };
  const folder = project([
    scenario("good", call("refuse", { expect_error: {} })),
    scenario("bad <one>", give(sent, { result: {}, match_mode: "strict" })),
    { ...scenario("skipped"), skip_unless_any_capability: ["prompts"] },
  ]);
  folder.write("d/t.ndjson", '{"kind":"earlier"}\n');
  const outputs = ["--report", "a/r.json", "--junit", "b/j.xml", "--sarif", "c/s.sarif", "--trace-file", "d/t.ndjson"];
  const { stdout } = await probe(["record", "--config", "suite.json", ...PATIENT, ...outputs], folder);
  expect(folder.json("a/r.json").scenarios[2]).toEqual({ name: "skipped", passed: true, skipped: true });

  const totals = 'name="mcp-probe-record" tests="3" failures="1" skipped="1" errors="0">';
  const junit = folder.read("b/j.xml");
  expect(junit).toContain(`<testsuites ${totals}\n  <testsuite ${totals}`);
  expect(junit).toMatch(/name="bad &lt;one&gt;" classname="mcp_probe">\s*<failure message="scenario failed">scenario/);
  expect(junit).toContain("<skipped message=");

  const schemaFile = createRequire(import.meta.url).resolve("@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json");
  const ajv = addFormats(new Ajv({ strict: false, unicodeRegExp: false }));
  const sarif = folder.json("c/s.sarif");
  expect(ajv.validate(JSON.parse(readFileSync(schemaFile, "utf8")), sarif), ajv.errorsText()).toBe(true);
  const ids = ["mcp-probe/bad-one", "mcp-probe/skipped"];
  expect(sarif.runs[0]).toMatchObject({
    tool: { driver: { name: "mcp-probe", rules: ids.map((id) => ({ id })) } },
    results: [
      {
        ruleId: ids[0],
        level: "error",
        locations: [{ physicalLocation: { artifactLocation: { uri: "suite.json" } } }],
      },
      { ruleId: ids[1], level: "note" },
    ],
  });

  const trace = folder.lines("d/t.ndjson").filter(({ kind }) => kind !== "exit");
  const opening = ["earlier", "handshake_request", "handshake_response", "client_notification"];
  expect(trace.map(({ kind }) => kind)).toEqual([...opening, "request", "response", "request", "response"]);
  expect(trace[5]).toMatchObject({
    id: 2,
    time: expect.any(String),
    payload: { ok: false, error: { code: -32000, data: null } },
  });
  expect(trace[7].payload).toEqual({
    ok: true,
    result: { apiKey: "***", secret: "***", maxTokens: 100, note: "Bearer ***" },
  });
  expect(folder.heard("give")[0].params).toEqual(sent);
  for (const text of [stdout, ...["a/r.json", "b/j.xml", "c/s.sarif", "d/t.ndjson"].map(folder.read)])
    expect(text).not.toMatch(/key-of-the-shed|abc123def456ghi|\b4417\b/);
});

test("a report that cannot be written fails the run before the server starts", async () => {
  const folder = project([scenario("a")]);
  const { code, stderr } = await folder.run("--junit", "suite.json/j.xml");
  expect([code, folder.starts(), stderr]).toEqual([1, 0, expect.stringContaining("Cannot write suite.json/j.xml")]);
});

test("an endpoint that knows only plain JSON works, and an empty body is no success", async () => {
  const { url, sent } = await httpFixture((exchange) => {
    if (exchange.verb !== "POST") return exchange.status(501);
    if (exchange.method === "initialize") return exchange.result(greeting("2024-11-05"), { "Mcp-Session-Id": "s1" });
    if (exchange.method === "empty") return exchange.status(200);
    return exchange.method === "down" ? exchange.status(503) : exchange.result({});
  });
  const scenarios = ["ping", "empty", "down"].map((method) =>
    scenario(method, { send: { method }, expect: { result: {} } }),
  );
  const folder = project(scenarios, { server: { command: "unused", http: { url, headers: { "X-Row": "north" } } } });
  const { json } = await folder.run("--trace-file", "t");
  const errors = [undefined, expect.stringContaining("empty"), expect.stringContaining("503")];
  expect(json.scenarios.map(({ error }) => error)).toEqual(errors);
  expect(sent("ping")[0].headers).toMatchObject({ "x-row": "north", "mcp-session-id": "s1" });
  expect(folder.lines("t").slice(0, 2)).toMatchObject([
    { kind: "http_request", payload: { method: "initialize" } },
    { kind: "http_response", payload: { id: 1, result: { protocolVersion: "2024-11-05" } } },
  ]);
});

test("packs ask only for what is declared, and take arguments that start with a dash", async () => {
  const folder = bench(`const tools = [process.argv[2] === "--version" ? { name: "a", inputSchema: {} } : { name: "" }];
    serve({ onMessage: heard, handlers: { "tools/list": () => ({ tools }) } });`);
  const run = (...flags) =>
    probe(
      [
        "conformance",
        "--command",
        process.execPath,
        "--server-arg",
        "server.mjs",
        "--format=json",
        ...PATIENT,
        ...flags,
      ],
      { cwd: folder.dir },
    );
  const [good, bad, unknown, usage] = await Promise.all([
    run("--server-arg", "--version"),
    run("--server-arg", "-y", "--pack", "default"),
    run("--pack", "other"),
    run("--no-such-flag"),
  ]);
  expect([good.code, bad.code, unknown.code, unknown.stdout, usage.code]).toEqual([0, 1, 1, "", 2]);
  expect(good.json.scenarios).toEqual([
    { name: "conformance:mcp.tools_list", passed: true, skipped: false },
    { name: "conformance:mcp.resources_list", passed: true, skipped: true },
    { name: "conformance:mcp.prompts_list", passed: true, skipped: true },
  ]);
  expect(bad.json.scenarios[0]).toMatchObject({
    name: "pack:tools_list",
    error: expect.stringContaining("$.tools[0]"),
  });
  expect(folder.heard("resources/list")).toEqual([]);
});

test("fuzz repeats itself for a seed, and fails with the input that crashed the server", async () => {
  const fuzz = async (server, ...flags) => {
    const folder = project([scenario("a", give({ a: 1 }, { result: {} }))], {}, server);
    const result = await probe(["fuzz", "--config", "suite.json", "--iterations", "3", ...PATIENT, ...flags], folder);
    return {
      code: result.code,
      stdout: result.stdout,
      stderr: result.stderr,
      sent: folder.heard().filter(({ id }) => id === 2),
    };
  };
  const fragile =
    "serve({ onMessage: (message) => { heard(message); if (message.params === null) process.exit(9); } });";
  const [calm, crashing, seeded, dead] = await Promise.all([
    fuzz(OBLIGING),
    fuzz(fragile),
    fuzz(OBLIGING, "--seed", "7", "--iterations", "1"),
    fuzz("process.exit(1);", "--iterations", "1"),
  ]);
  // "give" answers null params with a null result, which is no answer in MCP.
  const line = "fuzz complete: iterations=3 successes=1 rpc_errors=1 transport_errors=1\n";
  expect(calm).toMatchObject({ code: 0, stdout: "", stderr: line });
  expect(calm.sent.map(({ method }) => method)).toEqual(["give", "give/", "give"]);
  expect(crashing.sent).toEqual(calm.sent);
  expect(seeded.sent[0].params).not.toEqual(calm.sent[0].params);
  expect([crashing.code, dead.code]).toEqual([1, 1]);
  expect(crashing.stderr).toMatch(/iteration 2 .*code 9.*\{"method":"give","params":null\}.*transport_errors=1\n$/s);
});

test("fuzz does not take an HTTP refusal for a crash", async () => {
  const { url } = await httpFixture((exchange) => exchange.params === null && exchange.status(400));
  const folder = project([scenario("a", give({}, { result: {} }))], { server: { http: { url } } });
  const { code, stderr } = await probe(["fuzz", "--config", "suite.json", "--iterations", "3", ...PATIENT], folder);
  expect([code, stderr]).toEqual([0, "fuzz complete: iterations=3 successes=2 rpc_errors=0 transport_errors=1\n"]);
});

test("init and inspect write suites that pass, and replace no file", async () => {
  const folder = bench(OBLIGING);
  const server = ["--command", process.execPath, "--server-arg", "server.mjs"];
  const [, inspected] = await Promise.all([
    probe(["init", ...server], folder),
    probe(["inspect", ...server, "--write-suite", "listed.json", ...PATIENT], folder),
  ]);
  expect(inspected.stdout).toContain("refuse");
  expect(folder.json("listed.json").scenarios[0].steps[0].expect.result.tools).toContainEqual({ name: "refuse" });
  const [ran, again, valid] = await Promise.all([
    workbench(["run", "--json"], folder),
    probe(["init"], folder),
    probe(["validate-suite", "listed.json"], folder),
  ]);
  expect(ran.json).toMatchObject({ passed: 2, skipped: 2, total: 4 });
  expect([again.code, valid.code, folder.json("mcp-probe.json").server]).toEqual([1, 0, SERVER]);
  expect(folder.heard("tools/call")).toEqual([]);
});

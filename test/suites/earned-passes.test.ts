import { existsSync } from "node:fs";
import { expect, test } from "vitest";
import { API_VERSION, call, give, problemsIn, project, SERVER, said } from "./support.js";

const statuses = (report) => Object.fromEntries(report.tests.map(({ testId, status }) => [testId, status]));
const messages = ({ assertionResults }) => assertionResults.flatMap(({ passed, message }) => (passed ? [] : message));
const TEXT = "$.content[0].text";
const DENIED = { ...said("Access denied"), isError: true };
const UNEXPECTED = 'The tool reported an error that no assertion expects: "Access denied"';

test("a tool error fails a test unless an assertion expects it", async () => {
  const { save, run } = project();
  const blind = [
    [],
    [{ kind: "status", equals: "success" }],
    [{ kind: "protocolError", equals: false }],
    [{ kind: "duration", max: 60_000 }],
    [{ kind: "contentType", equals: "text" }],
    [{ kind: "stillAnswers", within: 0 }],
    [{ kind: "notEmpty", path: TEXT }],
    [{ kind: "count", path: "$.content", equals: 1 }],
    [{ kind: "equals", path: "$.content.length", value: 1 }],
    [{ kind: "equals", path: "$.content[0].type", value: "text" }],
    [{ kind: "subset", value: { content: [{ type: "text" }] } }],
    [{ kind: "jsonpath", path: TEXT, matches: ".+" }],
    [{ kind: "jsonpath", path: "$.structuredContent.leak", equals: [] }],
    [{ kind: "schema", path: TEXT, schema: { type: "string", minLength: 8 } }],
  ];
  const expecting = [
    { kind: "executionError", equals: true },
    { kind: "handled" },
    { kind: "contains", path: TEXT, value: "denied" },
    { kind: "equals", path: "$.isError", value: true },
    { kind: "subset", value: said("Access denied") },
    { kind: "jsonpath", path: TEXT, matches: "^Access" },
    { kind: "jsonpath", path: "$.content[?search(@.text, 'denied')]" },
    { kind: "schema", schema: { properties: { isError: { const: true } } } },
  ];
  const inJson = { act: give({ ...said('{"code":403}'), isError: true }) };
  save([
    ...blind.map((assert, index) => ({ id: `blind-${index}`, act: give(DENIED), assert })),
    ...expecting.map((each, index) => ({ id: `expects-${index}`, act: give(DENIED), assert: [each] })),
    { id: "raw", act: { method: "tools/call", params: { name: "give", arguments: DENIED } } },
    { id: "json-blind", ...inJson, assert: [{ kind: "notEmpty", inJson: TEXT, path: "$.code" }] },
    { id: "expects-json", ...inJson, assert: [{ kind: "equals", inJson: TEXT, path: "$.code", value: 403 }] },
  ]);
  const { code, report, tests } = await run();
  for (const { testId, status } of report.tests)
    expect(status, testId).toBe(testId.startsWith("expects") ? "passed" : "failed");
  for (const index of blind.keys()) expect(messages(tests[`blind-${index}`])).toEqual([UNEXPECTED]);
  expect(code).toBe(1);
});

test("a tool error fails a step and a call of bench, and covers nothing unless it is expected", async () => {
  const denied = `() => (${JSON.stringify(DENIED)})`;
  const { save, run, command } = project(`serve({ tools: { a: ${denied}, b: ${denied}, c: ${denied} } });`);
  const tests = [
    { id: "blind", act: call("a") },
    { id: "expects", act: call("b"), assert: [{ kind: "executionError", equals: true }] },
  ];
  save(tests, { teardown: [{ act: call("c") }] });
  save(tests, { setup: [{ act: call("c") }] }, "setup.yaml");
  save(tests, {}, "bench.yaml");
  const [{ report }, terminal, setup, bench] = await Promise.all([
    run(["--coverage"]),
    command(["run", "suite.yaml", "--min-coverage", "50"]),
    command(["run", "setup.yaml", "--json"]),
    command(["bench", "--suite", "bench.yaml", "--calls", "10", "--concurrency", "1", "--json"]),
  ]);
  expect(statuses(report)).toEqual({ blind: "failed", expects: "passed", "teardown-1": "failed" });
  expect(report.coverage).toMatchObject([{ covered: 1, total: 3 }]);
  expect(terminal.stdout).toMatch(/○ tool a +1 call · tool error\n +✓ tool b /);
  expect(statuses(setup.json)).toEqual({ "setup-1": "failed", blind: "skipped", expects: "skipped" });
  expect(bench.json.load).toMatchObject({ calls: 10, errors: 5 });
  expect(JSON.stringify(bench.json.load)).toContain("tool-error");
  expect([setup.code, bench.code]).toEqual([1, 1]);
});

test("a suite of mcp-probe is held to the same when mcp-workbench runs it", async () => {
  const { write, command } = project();
  const scenario = (name, expected, args = DENIED) => ({
    name,
    steps: [{ call_tool: { name: "give", arguments: args }, expect: expected }],
  });
  const scenarios = [
    scenario("blind", { result: {} }),
    scenario("expects", { result: { isError: true } }),
    scenario("open", { result_schema: { title: "any" } }, said("fine")),
  ];
  const server = { command: SERVER.command, args: SERVER.args };
  write("probe.json", JSON.stringify({ version: 3, session: "per_suite", server, scenarios }));
  const { json } = await command(["run", "probe.json", "--json"]);
  expect(statuses(json)).toMatchObject({ blind: "failed", expects: "passed" });
  expect(json.findings).toMatchObject([{ rule: "suite/cannot-fail", level: "error" }]);
});

test("a request that was never sent is not the error that a test expects, and 0 of 0 is no coverage", async () => {
  const { save, run } = project("serve({ capabilities: {} });");
  const assert = [{ kind: "protocolError", equals: true }];
  save([
    { id: "tool", act: call("t"), assert },
    { id: "prompt", act: { method: "prompts/get", name: "p" }, assert: [{ kind: "status", equals: "error" }] },
    { id: "alive", act: call("t"), assert: [{ kind: "stillAnswers", within: 0 }] },
    { id: "sent", act: { method: "prompts/get", params: { name: "p" } }, assert },
  ]);
  const [{ report, tests }, covered] = await Promise.all([run(), run(["--ids", "sent", "--min-coverage", "100"])]);
  expect(statuses(report)).toEqual({ tool: "error", prompt: "error", alive: "error", sent: "passed" });
  expect(tests.tool.problem).toMatchObject({
    message: expect.stringContaining("was not sent"),
    help: expect.stringContaining('"params"'),
  });
  expect(covered.report).toMatchObject({ failed: 0, errors: 0, coverage: [{ total: 0, percent: 0 }] });
  expect(covered.code).toBe(1);
});

test("a run of skips fails, which a shard leaves to the merge", async () => {
  const { save, run, command, write } = project();
  save([{ id: "a", act: call("give") }], { allowTools: ["gvie"] });
  const [whole, ...shards] = await Promise.all([run(), run(["--shard", "1/2"]), run(["--shard", "2/2"])]);
  for (const [index, { report }] of shards.entries()) write(`${index}.json`, JSON.stringify(report));
  const merged = await command(["merge", "0.json", "1.json"]);
  expect([whole, ...shards, merged].map(({ code }) => code)).toEqual([1, 0, 0, 1]);
  expect(merged.stdout).toContain("Nothing was checked");
});

test("an assertion over messages that a limit dropped fails, unless no further one could undo it", async () => {
  const server = `serve({ capabilities: { tools: {}, logging: {} }, handlers: { "logging/setLevel": () => ({}) }, tools: {
    chat: ({ n }) => {
      for (const level of [...Array(n).fill("debug"), "error"]) notify("notifications/message", { level, data: "x" });
      return text("done");
    },
    flood: async (_, { id }) => {
      await sleep(300);
      send({ id, result: text("late") });
      for (let n = 0; n < 40; n++) notify("notifications/message", { level: "debug", data: "x".repeat(1000) });
      return SILENCE;
    },
  } });`;
  const plugin = `export default { manifest: { name: "p", version: "1.0.0", apiVersion: "0.4" }, register(context) {
    context.registerAssertion({ kind: "quiet", check: ({ notifications }) => !notifications.some((each) => each.params.level === "fatal") });
    context.registerAssertion({ kind: "answered", check: ({ result }) => result.content.length === 1 });
  } };`;
  const { save, run } = project(server, { "plugin.mjs": plugin });
  const log = (level, bounds) => ({ kind: "notification", method: "log", params: { level }, within: 0, ...bounds });
  const chat = (id, n, assertion) => ({ id, act: call("chat", { n }), assert: [assertion] });
  save([
    chat("none", 5, log("error", { max: 0 })),
    chat("exact", 9, log("debug", { equals: 6 })),
    chat("some", 9, log("debug", { min: 2 })),
    chat("at-the-limit", 4, log("error", { equals: 1 })),
    chat("reads", 9, { kind: "quiet" }),
    chat("does-not-read", 9, { kind: "answered" }),
    { id: "cancel", act: { ...call("flood"), cancelAfter: 20 }, assert: [{ kind: "cancelled", within: 1000 }] },
  ]);
  const { report } = await run(["--limit", "messages=5", "--limit", "logBytes=20000", "--plugin", "./plugin.mjs"]);
  const dropped = ["This cannot be checked: the server sent more than 5 messages, and the rest were not kept."];
  expect(report.tests.map(messages)).toEqual([
    ...[dropped, dropped, [], [], dropped, []],
    ["This cannot be checked: the server sent more than the traffic log keeps."],
  ]);
});

test("a schema that accepts everything is refused, and one that can refuse something is not", async () => {
  const { save, command } = project();
  const open = [
    { description: "hi", $schema: "https://json-schema.org/draft/2020-12/schema" },
    { properties: { a: { title: "A" } }, required: [], additionalProperties: true },
    { anyOf: [{ type: "string" }, {}] },
    { allOf: [{ minLength: 0 }, { items: {} }], not: false },
    { $ref: "#/$defs/any", $defs: { any: { properties: { next: { $ref: "#/$defs/any" } } } } },
    { $defs: { unused: { type: "object" } } },
    { type: ["null", "boolean", "number", "string", "array", "object"] },
    { format: "shoe-size", pattern: ".*" },
    { if: { type: "object" } },
    {
      $schema: "http://json-schema.org/draft-07/schema#",
      $ref: "#/definitions/a",
      definitions: { a: {} },
      type: "null",
    },
  ];
  const demanding = [
    { properties: { a: { type: "string" } } },
    { required: ["a"] },
    { oneOf: [{}, {}] },
    { contains: {} },
    { not: {} },
    { additionalProperties: false },
    { $ref: "#/$defs/a", $defs: { a: { minimum: 0 } } },
    { if: { type: "object" }, else: false },
    { format: "email" },
    { maxItems: 0 },
    { enum: [1] },
  ];
  const testsOf = (schemas) =>
    schemas.map((schema, index) => ({ id: `t${index}`, act: give({}), assert: [{ kind: "schema", schema }] }));
  save(testsOf(open), {}, "open.yaml");
  save(testsOf(demanding), {}, "demanding.yaml");
  const { stderr } = await command(["run", "open.yaml", "demanding.yaml", "--json"]);
  expect(problemsIn(stderr).map(({ message, location }) => [location.file, message])).toEqual(
    open.map(() => ["open.yaml", "This schema accepts anything, so the assertion cannot fail."]),
  );
});

test("a path that is valid in RFC 9535 means what it says there", async () => {
  const { save, run } = project();
  const act = give({ list: [{ n: 1 }, { n: 2 }], map: { 0: "zero" }, "a b": 3 });
  const paths = [
    ["$.list [*].n", [1, 2]],
    ["$ .list[0]\n.n", 1],
    ["$.list[*] .n", [1, 2]],
    ["$.list .length", 2],
    ["$.map[0]", []],
    ["$.map.0", "zero"],
    ["$.a b", 3],
  ];
  save([
    { id: "paths", act, assert: paths.map(([path, equals]) => ({ kind: "jsonpath", path, equals })) },
    { id: "slip", act, assert: [{ kind: "count", path: "$ .lsit [*]", equals: 0 }] },
  ]);
  const { tests } = await run();
  expect(messages(tests.paths)).toEqual([]);
  expect(tests.paths.status).toBe("passed");
  expect(messages(tests.slip)).toEqual([expect.stringContaining('has no "lsit"')]);
});

test("an assertion judges every page of a list, unless its test is about paging", async () => {
  const { save, run } = project(`
    const tool = (name) => ({ name, inputSchema: { type: "object" } });
    serve({ capabilities: { tools: {}, prompts: {}, resources: {} }, handlers: {
      "tools/list": ({ cursor = "a" }) => ({ tools: [tool(cursor)], nextCursor: { a: "b", b: "c" }[cursor] }),
      "prompts/list": () => ({ prompts: [], nextCursor: "again" }),
      "resources/list": ({ cursor }) => { if (cursor) throw rpcError(-32603, "Lost"); return { resources: [], nextCursor: "2" }; },
    } });`);
  const list = { method: "tools/list" };
  const names = (...equals) => ({ kind: "jsonpath", path: "$.tools[*].name", equals });
  const empty = (name) => [{ kind: "count", path: `$.${name}`, equals: 0 }];
  save([
    { id: "all", act: list, assert: [names("a", "b", "c")] },
    { id: "no-c", act: list, assert: [{ kind: "count", path: "$.tools[?@.name == 'c']", equals: 0 }] },
    { id: "has-more", act: list, assert: [names("a"), { kind: "notEmpty", path: "$.nextCursor" }] },
    { id: "first", act: list, assert: [names("a")], storeAs: "first" },
    { id: "second", act: { ...list, cursor: "${{ first.nextCursor }}" }, assert: [names("b")] },
    { id: "raw", act: { ...list, params: {} }, assert: [names("a")] },
    { id: "endless", act: { method: "prompts/list" }, assert: empty("prompts") },
    { id: "broken", act: { method: "resources/list" }, assert: empty("resources") },
  ]);
  const { report, tests } = await run();
  const notPassed = Object.entries(statuses(report)).filter(([, status]) => status !== "passed");
  expect(Object.fromEntries(notPassed)).toEqual({ "no-c": "failed", endless: "error", broken: "failed" });
  expect(tests.endless.error).toContain("repeated the cursor");
});

test("a folder passes over no file that looks like a suite, and takes no other", async () => {
  const server = { command: "node" };
  const scenarios = [{ name: "caf\u00e9", steps: [{ call_tool: { name: "t" }, expect: { result: {} } }] }];
  const tests = [{ id: "a", act: { method: "ping" } }];
  const aCase = { id: "a", tool: "t", arguments: {} };
  const json = (files) =>
    Object.fromEntries(Object.entries(files).map(([name, value]) => [name, JSON.stringify(value)]));
  const slips = {
    ...json({
      "own.json": { apiVersion: API_VERSION, server, test: [] },
      "unmarked.json": { server, tests },
      "servr.json": { version: 3, servr: server, scenarios },
      "scenario.json": { version: 3, server, scenario: scenarios },
      "case.json": { server, case: [aCase] },
    }),
    "latin1.json": Buffer.from(JSON.stringify({ version: 3, server, scenarios }), "latin1"),
    "comma.json": `{ "apiVersion": "${API_VERSION}",, }`,
    "unmarked.yaml": "server: { command: node }\ntest:\n  - id: a\n    act:\n      method: ping\n",
  };
  const others = json({
    "package.json": { name: "x", scripts: { test: "mcp-workbench run" } },
    "report.json": { schemaVersion: 1, tests: [{ testId: "a", rawResult: { apiVersion: API_VERSION, tests } }] },
    "probe-report.json": { passed: true, scenarios: [{ name: "a", passed: true }] },
    "receipt.json": { server: "configured stdio server", cases: [{ ...aCase, outcome: "PASS" }] },
    "config.json": { version: 1, server: { port: 80 }, steps: [{ run: "build" }] },
    "schema.json": { properties: { apiVersion: { const: API_VERSION } } },
  });
  const { command } = project(undefined, { ...slips, ...others });
  for (const path of [".", "*"]) {
    const { stderr } = await command(["run", path, "--json"]);
    const refused = new Set(problemsIn(stderr).map(({ location }) => location.file));
    expect([...refused].sort()).toEqual(Object.keys(slips).sort());
  }
});

test("a snapshot is written only from an attempt in which all else held", async () => {
  const stored = (text) => `${JSON.stringify(said(text), null, 2)}\n`;
  const server = `let calls = 0;
    serve({ tools: { give: (result) => result, flaky: () => calls++ ? text("43") : { ...text("down"), isError: true } } });`;
  const kept = Object.fromEntries(
    ["retried", "failed", "error", "differs"].map((id) => [`s/${id}.json`, stored("42")]),
  );
  const { save, run, read, path } = project(server, kept);
  const snapshot = (name?) => ({ kind: "snapshot", name });
  const act = give(said("43"));
  save([
    { id: "retried", retry: 1, act: call("flaky"), assert: [snapshot()] },
    { id: "failed", act, assert: [snapshot(), snapshot("new-failed"), { kind: "contains", path: TEXT, value: "42" }] },
    { id: "error", act: give(DENIED), assert: [snapshot(), snapshot("new-error")] },
    { id: "expected", act: give(DENIED), assert: [snapshot(), { kind: "executionError", equals: true }] },
    { id: "differs", act, assert: [snapshot("new-differs"), snapshot()] },
  ]);
  const flags = ["--snapshots-dir", "s"];
  await run([...flags, "--ids", "failed,error,differs"], { CI: "" });
  const { report, tests } = await run([...flags, "-u", "--ids", "retried,failed,error,expected"]);
  expect(statuses(report)).toMatchObject({ retried: "passed", failed: "failed", error: "failed", expected: "passed" });
  expect(["retried", "failed", "error"].map((id) => read(`s/${id}.json`))).toEqual(["43", "42", "42"].map(stored));
  expect(["new-failed", "new-error", "new-differs"].filter((name) => existsSync(path(`s/${name}.json`)))).toEqual([]);
  expect(JSON.parse(read("s/expected.json"))).toEqual(DENIED);
  expect(messages(tests.failed)[0]).toMatch(/failed\.json was not written, since the test failed/);
  expect(report.snapshotsUpdated).toBe(2);
});

test("the suites that generate --from and fuzz --save write pass when the tool rightly refuses", async () => {
  const { save, run, command } = project(`serve({ tools: { pick: {
    inputSchema: { type: "object", properties: { n: { enum: [1, 2] } }, required: ["n"] },
    run: ({ n }) => (n === 1 ? text("one") : n === 2 && !process.env.FIXED ? { content: 5 } : ${JSON.stringify(DENIED)}),
  } } });`);
  save([{ id: "a", act: call("pick", { n: 3 }), assert: [{ kind: "handled" }] }]);
  const fuzz = ["fuzz", "--allow-tools", "pick", "--calls", "10", "--seed", "1", "--save", "faults.yaml"];
  await Promise.all([run(["--trace-file", "trace"]), command([...fuzz, "--", SERVER.command, ...SERVER.args])]);
  await command(["generate", "--from", "trace", "--allow-tools", "pick", "-o", "recorded.yaml"]);
  const [broken, fixed] = await Promise.all([
    command(["run", "faults.yaml", "--json"]),
    command(["run", "faults.yaml", "recorded.yaml", "--json"], { FIXED: "1" }),
  ]);
  const refused = fixed.json.tests.filter(({ rawResult }) => rawResult?.isError);
  expect(refused.map(({ suite, status }) => `${suite} ${status}`)).toEqual([
    "faults.yaml passed",
    "recorded.yaml passed",
  ]);
  expect([broken.json.failed, fixed.code]).toEqual([1, 0]);
});

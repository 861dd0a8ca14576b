import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { ROOT, workbench } from "../support/cli.js";
import { DEMO } from "../support/demo.js";
import {
  byId,
  COMMON_TOOLS,
  call,
  failing,
  is,
  mark,
  passing,
  project,
  SERVER,
  statuses,
  suite,
  until,
} from "./project.js";

test("the memory example creates, reads back and deletes entities through captures", async () => {
  const { json, code } = await workbench(["run", join(ROOT, "examples/memory.yaml"), "--var", "tree=Quince", "--json"]);
  expect([code, json.passed, json.total]).toEqual([0, 5, 5]);
  expect(byId(json)["read-back"].rawResult.structuredContent.relations).toEqual([
    { from: "Quince", to: "North orchard", relationType: "grows in" },
  ]);
});

test("the scenario example passes in both eras, on a server given in place of its own", async () => {
  const { json } = await workbench([
    "run",
    join(ROOT, "examples/scenario.yaml"),
    "--json",
    "--",
    process.execPath,
    DEMO,
  ]);
  expect(json.suites.map((each) => each.protocolVersion)).toEqual(["2025-11-25", "2026-07-28"]);
  expect(json.tests.filter((each) => each.status !== "passed")).toEqual([]);
  expect(json.total).toBe(18);
});

test("placeholders carry values with their types, and a test says where its input went missing", async () => {
  const args = {
    lone: "${{ note.structuredContent.id }}",
    list: "${{ note.structuredContent.tags }}",
    inText: "${{ note.content[0].text.tags[1] }}",
    parsed: "${{ note.content[0].text | json }}",
    joined: "#${{ note.structuredContent.id }} ${{ env.FRUIT }}",
    escaped: "$${{ note }}",
    vars: ["${{ vars.count }}", "${{ vars.kept }}", "${{ vars.any }}"],
    code: "${{ refusal.error.code }}",
  };
  const { cli } = project({
    "s.yaml": suite({
      vars: { count: 1, kept: true },
      tests: [
        { id: "make", storeAs: "note", act: call("echo", { id: 7, tags: ["a", "b"] }) },
        { id: "refused", storeAs: "refusal", act: call("refuse"), assert: [{ kind: "error" }] },
        { id: "use", act: call("echo", args) },
        { id: "slip", act: call("echo", { id: "${{ note.structuredContent.idd }}" }) },
        failing("broken", { storeAs: "nothing" }),
        { id: "orphan", act: call("echo", { id: "${{ nothing }}" }) },
        passing("after", { needs: "orphan" }),
        {
          id: "table",
          cases: [
            { name: "same", sent: 1, wanted: 1 },
            { sent: 1, wanted: 2 },
          ],
          act: call("echo", { n: "${{ case.sent }}" }),
          assert: [is("$.structuredContent.n", "${{ case.wanted }}")],
        },
      ],
    }),
  });
  const { json, code } = await cli(["run", "s.yaml", "--json", "--var", "count=5", "--var", "any:=[null]"], {
    FRUIT: "plum",
  });
  const tests = byId(json);
  expect(code).toBe(1);
  expect(tests.use.rawResult.structuredContent).toEqual({
    lone: 7,
    list: ["a", "b"],
    inText: "b",
    parsed: { id: 7, tags: ["a", "b"] },
    joined: "#7 plum",
    escaped: "${{ note }}",
    vars: [5, true, [null]],
    code: -32001,
  });
  expect(tests.slip).toMatchObject({ status: "error", problem: { help: 'Did you mean "id"?' } });
  expect(tests.orphan.skipReason).toBe('Its input "nothing" comes from "broken", which failed.');
  expect(tests.after.skipReason).toBe('It needs "orphan", which was skipped.');
  expect(statuses(json)).toMatchObject({ "table[same]": "passed", "table[2]": "failed" });
});

test("a captured 64-bit id is sent back exactly", async () => {
  const server = `serve({ tools: {
    make: (_, { id }) => (process.stdout.write('{"jsonrpc":"2.0","id":' + id + ',"result":{"content":[],"structuredContent":{"id":9007199254740993}}}\\n'), SILENCE),
    line: (_, { line }) => text(line),
  } });`;
  const tests = [
    { id: "make", storeAs: "big", act: call("make") },
    { id: "use", act: call("line", { id: "${{ big.structuredContent.id }}" }) },
  ];
  const { json } = await project({ "s.yaml": suite({ tests }) }, server).cli(["run", "--json"]);
  expect(byId(json).use.rawResult.content[0].text).toContain('{"id":9007199254740993}');
});

test.for([
  ["an unknown name", "${{ nte.id }}", [], 'The name "nte" is not known'],
  ["an unset variable", "${{ env.NOT_SET_ANYWHERE }}", [], "NOT_SET_ANYWHERE is not set"],
  ["a misspelt --var", "${{ vars.city }}", ["--var", "cty=x"], 'Did you mean "city"?'],
  ["an id that no test has", "x", ["--ids", "frist"], 'Did you mean "first"?'],
  ["a tag that no test has", "x", ["--tags", "smoke"], "The filter matches nothing"],
])("%s stops the run before any call", async ([, value, flags, message]) => {
  const tests = [
    { id: "first", act: mark("first") },
    { id: "second", act: call("echo", { value }) },
  ];
  const { cli, marks } = project({ "s.yaml": suite({ vars: { city: "Seoul" }, tests }) });
  const { code, stderr } = await cli(["run", "--detailed-exit-codes", ...flags]);
  expect(stderr).toContain(message);
  expect([code, marks()]).toEqual([2, []]);
});

const LIFE_CYCLE = suite({
  setup: [{ act: mark("setup") }],
  tests: [
    { id: "make", storeAs: "made", act: mark("make") },
    failing("broken"),
    { id: "use", tags: ["smoke"], act: mark("use ${{ made.content[0].text }}") },
  ],
  teardown: [{ act: mark("remove ${{ made.content[0].text }}") }],
});

test("a filter pulls in what its tests need", async () => {
  const { cli, marks } = project({ "s.yaml": LIFE_CYCLE });
  const { json, code } = await cli(["run", "--json", "--tags", "smoke"]);
  expect([code, statuses(json)]).toEqual([0, { make: "passed", broken: "skipped", use: "passed" }]);
  expect(marks()).toEqual(["setup", "make", "use make", "remove make"]);
});

test("--bail skips the rest, in later files too, and still tears down", async () => {
  const { cli, marks } = project({ "a.yaml": LIFE_CYCLE, "b.yaml": suite({ tests: [{ id: "b", act: mark("b") }] }) });
  const { json } = await cli(["run", "--json", "--bail", "--workers", "1"]);
  expect(statuses(json)).toEqual({ make: "passed", broken: "failed", use: "skipped", b: "skipped" });
  expect(byId(json).b.skipReason).toBe('--bail stopped the run at "broken".');
  expect(marks()).toEqual(["setup", "make", "remove make"]);
});

test("a failed setup skips the tests, and a failed teardown fails the run", async () => {
  const { cli, marks } = project({
    "a.yaml": suite({
      setup: [failing("login")],
      tests: [{ id: "a", act: mark("a") }],
      teardown: [{ act: mark("end") }],
    }),
    "b.yaml": suite({ tests: [passing("b")], teardown: [{ act: call("refuse") }] }),
  });
  const { json } = await cli(["run", "--json"]);
  expect(statuses(json)).toEqual({ "setup:login": "failed", a: "skipped", b: "passed", "teardown-1": "error" });
  expect(marks()).toEqual(["end"]);
});

test("Ctrl-C tears down, removes suite.tempDir and blames no test", async () => {
  const { start, marks, dir } = project(
    {
      "in/s.yaml": suite({
        server: { ...SERVER, env: { DATA: "${{ suite.tempDir }}" } },
        tests: [{ id: "stuck", act: call("hang") }, passing("never")],
        teardown: [
          { needs: "stuck", act: mark("${{ suite.dir }}") },
          { needs: "never", act: mark("needless") },
        ],
      }),
    },
    `fs.writeFileSync(process.env.DATA + "/db", ""); fs.appendFileSync("marks.txt", process.env.DATA + "\\n");
     serve({ tools: { ${COMMON_TOOLS} } });`,
  );
  const { child, done } = start(["run", "--json", "--timeout", "60000"]);
  await until(() => expect(marks()).toContain("hanging"));
  const [tempDir] = marks();
  expect(existsSync(join(tempDir, "db"))).toBe(true);
  child.kill("SIGINT");
  const { json, code } = await done;
  expect([code, json.interrupted, statuses(json)]).toEqual([130, true, { stuck: "skipped", never: "skipped" }]);
  expect(marks().slice(1)).toEqual(["hanging", join(dir, "in")]);
  expect(existsSync(tempDir)).toBe(false);
});

test("Ctrl-C while the server starts does not call it unreachable", async () => {
  const server = 'fs.appendFileSync("marks.txt", "starting\\n"); serve({ handlers: { initialize: () => SILENCE } });';
  const { start, marks } = project({ "s.yaml": suite({ tests: [passing("never")] }) }, server);
  const { child, done } = start(["run", "--json"]);
  await until(() => expect(marks()).toContain("starting"));
  child.kill("SIGINT");
  const { json, code } = await done;
  expect([code, statuses(json)]).toEqual([130, { never: "skipped" }]);
});

test("retry, timeout, skipUnless, fixtures and raw params belong to one test", async () => {
  const server = `let tries = 0;
  serve({
    tools: { ${COMMON_TOOLS}
      flaky: () => text(++tries),
      roots: async () => text((await ask("roots/list")).result.roots[0].uri),
    },
    handlers: { "orchard/prune": (params) => ({ got: params }) },
  });`;
  const rootIs = (uri) => ({ act: call("roots"), assert: [is("$.content[0].text", uri)] });
  const tests = [
    { id: "flaky", retry: { times: 5, delay: 0 }, act: call("flaky"), assert: [is("$.content[0].text", "3")] },
    failing("hopeless", { retry: 1 }),
    { id: "slow", timeout: 50, act: call("hang"), assert: [{ kind: "protocolError", equals: true }] },
    passing("lacking", { skipUnless: "resources.subscribe" }),
    passing("having", { skipUnless: "tools" }),
    { id: "own-roots", fixtures: { roots: [{ uri: "file:///own" }] }, ...rootIs("file:///own") },
    { id: "file-roots", ...rootIs("file:///all") },
    { id: "raw", act: { method: "orchard/prune", params: [1, "a"] }, assert: [is("$.got", [1, "a"])] },
  ];
  const { cli } = project({ "s.yaml": suite({ fixtures: { roots: [{ uri: "file:///all" }] }, tests }) }, server);
  const { json } = await cli(["run", "--json"]);
  expect(statuses(json)).toEqual({
    flaky: "passed",
    hopeless: "failed",
    slow: "error",
    lacking: "skipped",
    having: "passed",
    "own-roots": "passed",
    "file-roots": "passed",
    raw: "passed",
  });
  const { flaky, hopeless, slow } = byId(json);
  expect(flaky.earlierAttempts.map((each) => each.assertionResults[0].actual)).toEqual(["1", "2"]);
  expect(hopeless.earlierAttempts).toHaveLength(1);
  expect(slow.problem).toMatchObject({ code: "timeout", help: expect.stringContaining('"timeout" in this test') });
});

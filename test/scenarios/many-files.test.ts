import { expect, test } from "vitest";
import { COMMON_TOOLS, call, failing, mark, passing, project, statuses, suite } from "./project.js";

const meeting = (id, name, count) => ({ id, act: call("meet", { name, count }) });

test("folders and globs give their suites, which run side by side and are reported in order", async () => {
  const { cli } = project({
    "tests/b.yaml": suite({ tests: [meeting("b", "files", 2)] }),
    "tests/a/a.yml": suite({ tests: [meeting("a", "files", 2)] }),
    "tests/compose.yaml": "services: {}\n",
    "tests/node_modules/x/s.yaml": suite({ tests: [failing("foreign")] }),
    "more/c.yaml": suite({ tests: [passing("c")] }),
  });
  const { json } = await cli(["run", "tests", "more/*.yaml", "tests/b.yaml", "--json"]);
  expect(json.tests.map(({ testId, status }) => `${testId} ${status}`)).toEqual(["a passed", "b passed", "c passed"]);
  const none = await cli(["run", "more/*.yml"]);
  expect([none.code, none.stderr]).toEqual([1, expect.stringContaining("No suite matches more/*.yml")]);
});

test("--concurrency overlaps independent tests, and keeps tied and serial ones in order", async () => {
  const tests = [
    { ...meeting("first", "pair", 2), storeAs: "met" },
    { id: "tied", act: mark("${{ met.content[0].text }}") },
    meeting("second", "pair", 2),
    { id: "alone", serial: true, act: mark("alone") },
  ];
  const { cli, marks } = project({ "s.yaml": suite({ tests }) });
  const { json } = await cli(["run", "--json", "--concurrency", "4"]);
  expect(Object.entries(statuses(json))).toEqual(tests.map(({ id }) => [id, "passed"]));
  expect(marks()).toEqual(["met", "alone"]);
});

test("--protocol-version runs a suite in each revision, and --env reaches the file's server", async () => {
  const { cli } = project(
    { "s.yaml": suite({ tests: [{ id: "fruit", act: call("fruit") }] }) },
    "serve({ tools: { fruit: () => text(process.env.FRUIT) } });",
  );
  const { json } = await cli(["run", "--json", "--protocol-version", "2024-11-05,2025-06-18", "--env", "FRUIT=fig"]);
  expect(json.suites.map((each) => each.protocolVersion)).toEqual(["2024-11-05", "2025-06-18"]);
  expect(json.tests.map((each) => [each.suite, each.rawResult.content[0].text])).toEqual([
    ["s.yaml (2024-11-05)", "fig"],
    ["s.yaml (2025-06-18)", "fig"],
  ]);
});

test("one server that cannot start does not hide the other files", async () => {
  const { cli } = project({
    "a.yaml": suite({ server: { command: "./no-such-server" }, tests: [passing("a")] }),
    "b.yaml": suite({ tests: [passing("b")] }),
  });
  const { json, code } = await cli(["run", "--json", "--detailed-exit-codes"]);
  expect([code, statuses(json)]).toEqual([3, { "(connect)": "error", b: "passed" }]);
});

const withoutTimes = (report) =>
  JSON.parse(JSON.stringify(report, (key, value) => (key === "durationMs" || key === "timeMs" ? undefined : value)));

test("three shards merged equal the unsharded run, and a missing, repeated or foreign shard is refused", async () => {
  const { cli, write, read } = project(
    {
      "d.yaml": suite({ tests: [{ id: "d", act: call("echo", { n: 1 }) }] }),
      "a.yaml": suite({ tests: [failing("a"), passing("off", { skip: true })] }),
      "c.yaml": suite({ tests: [{ id: "c", act: call("refuse") }] }),
      "b.yaml": suite({ tests: [{ id: "b", act: mark("b") }] }),
    },
    `console.log("stray output"); serve({ tools: { ${COMMON_TOOLS} } });`,
  );
  const run = ["run", "./d.yaml", "a.yaml", "c.yaml", "b.yaml", "--min-coverage", "40"];
  const [whole] = await Promise.all([
    cli([...run, "--json"]),
    ...[1, 2, 3].map((index) => cli([...run, "--shard", `${index}/3`, "--reporter", `json=${index}.json`])),
    cli([...run, "--shard", "3/3", "--ids", "a", "--reporter", "json=filtered.json"]),
  ]);
  expect([1, 2, 3].map((index) => JSON.parse(read(`${index}.json`)).suites.length)).toEqual([2, 1, 1]);
  const merged = await cli(["merge", "3.json", "1.json", "2.json", "--json", "--junit", "all.xml"]);
  expect(whole.json).toMatchObject({ total: 5, coverage: [{ percent: 40 }], findings: [expect.anything()] });
  expect(withoutTimes(merged.json)).toEqual(withoutTimes(whole.json));
  // The five tests, and the stray output.
  expect([merged.code, read("all.xml")]).toEqual([1, expect.stringContaining('tests="6"')]);

  write("whole.json", whole.stdout);
  write("foreign.json", read("3.json").replace('"a.yaml"', '"z.yaml"'));
  write("empty.json", "");
  for (const [last, message] of [
    [[], "Shard 3/3 is missing."],
    [["3.json", "2.json"], "Shard 2/3 is repeated"],
    [["foreign.json"], "are not parts of one run"],
    [["filtered.json"], "were run with different filters"],
    [["whole.json"], "is not the report of a shard"],
    [["empty.json"], "empty.json is not JSON"],
  ]) {
    const { code, stdout, stderr } = await cli(["merge", "1.json", "2.json", ...last]);
    expect([code, stdout, stderr]).toEqual([1, "", expect.stringContaining(message)]);
  }
});

test("coverage shows what was used and which errors were seen, and its minimum fails a green run", async () => {
  const server = `serve({
    capabilities: { tools: {}, resources: {}, prompts: {} },
    tools: {
      pick: {
        inputSchema: { type: "object", properties: { fruit: {}, ripe: {} } },
        run: ({ fruit }) => { if (!fruit) throw rpcError(-32602, "No fruit"); return { ...text(""), isError: fruit === "stone" }; },
      },
      idle: () => text(""),
    },
    handlers: {
      "resources/list": () => ({ resources: [{ uri: "note://top", name: "top" }] }),
      "resources/templates/list": () => ({ resourceTemplates: [{ uriTemplate: "tree://{id}", name: "tree" }] }),
      "resources/read": () => ({ contents: [] }),
      "prompts/list": () => ({ prompts: [{ name: "greet", arguments: [{ name: "who" }] }] }),
      "prompts/get": () => ({ messages: [] }),
    },
  });`;
  const tests = [
    {
      id: "pick",
      cases: [{ fruit: "plum" }, { fruit: "stone" }],
      act: call("pick", { fruit: "${{ case.fruit }}" }),
      assert: [{ kind: "handled" }],
    },
    { id: "none", act: call("pick"), assert: [{ kind: "error" }] },
    { id: "tree", act: { method: "resources/read", uri: "tree://4" } },
    { id: "greet", act: { method: "prompts/get", name: "greet", args: { who: "you" } } },
  ];
  const { cli } = project({ "s.yaml": suite({ tests }) }, server);
  const low = await cli(["run", "--min-coverage", "61"]);
  expect(low.stdout.replace(/ +/g, " ")).toContain(
    [
      "Coverage of kit: 60% (3 of 5)",
      " ○ tool idle never used",
      " ✓ tool pick 3 calls · error -32602, success, tool error · never passed: ripe",
      " ○ resource note://top never used",
      " ✓ template tree://{id} 1 call · success",
      " ✓ prompt greet 1 call · success",
      "That is below the minimum of 61%.",
    ].join("\n"),
  );
  const enough = await cli(["run", "--min-coverage", "60", "--lang", "ko"]);
  expect([low.code, enough.code]).toEqual([1, 0]);
  // A Korean syllable takes two columns.
  const unused = enough.stdout.split("\n").filter((line) => line.endsWith("사용되지 않음"));
  const [first, second] = unused.map((line) => line.replace(/[가-힣]/g, "  ").length);
  expect([unused.length, first]).toEqual([2, second]);
});

test("coverage that could not be measured says why in every report, and meets no minimum", async () => {
  const server = 'serve({ handlers: { "tools/list": () => { throw rpcError(-32603, "No catalogue"); } } });';
  const { cli, read } = project({ "s.yaml": suite({ tests: [passing("ping")] }) }, server);
  const formats = ["html", "markdown", "junit", "sarif"];
  const { code, stdout } = await cli([
    "run",
    "--min-coverage",
    "1",
    ...formats.flatMap((name) => ["--reporter", `${name}=${name}`]),
  ]);
  expect(code).toBe(1);
  for (const text of [stdout, ...formats.map(read)]) expect(text).toMatch(/could not be read.*No catalogue/);
});

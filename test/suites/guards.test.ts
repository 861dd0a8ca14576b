import { expect, test } from "vitest";
import { call, give, problemsIn, project, said } from "./support.js";

const COUNTING = `let count = 0; serve({ tools: {
  next: () => text(++count),
  give: (result) => result,
  crash: () => process.exit(1),
  strict: { inputSchema: { type: "object", required: ["a"] }, run: () => { fs.appendFileSync("calls", "x"); return text("ok"); } },
} });`;
const says = (value) => [{ kind: "equals", path: "$.content[0].text", value }];
const statuses = ({ tests }) =>
  Object.fromEntries(Object.values<{ testId; status }>(tests).map((each) => [each.testId, each.status]));

test("session: per-test gives each test a fresh server, with setup, in the file's order", async () => {
  const { save, run, command } = project(COUNTING);
  const counted = (id) => ({ id, act: call("next"), assert: says("2") });
  const more = { session: "per-test", setup: [{ act: call("next") }] };
  save([counted("a"), { id: "crash", act: call("crash") }, counted("b"), { ...counted("off"), skip: true }], more);
  const result = await run(["--concurrency", "3", "--coverage"]);
  expect(Object.entries(statuses(result))).toEqual(
    Object.entries({ a: "passed", crash: "error", b: "passed", off: "skipped" }),
  );
  expect(result.report.suites).toMatchObject([{ transport: "stdio" }]);
  expect(result.report.coverage).toHaveLength(1);
  expect(statuses(await run(["--bail"]))).toMatchObject({ a: "passed", crash: "error", b: "skipped" });
  save([counted("a"), { ...counted("b"), needs: "a" }], more);
  expect((await command(["validate", "suite.yaml"])).stderr).toContain("each test has a server of its own");
});

test("allowTools and checkArguments keep calls from being sent", async () => {
  const { save, run, read } = project(COUNTING);
  const refused = [{ kind: "protocolError", equals: true }];
  save(
    [
      { id: "forbidden", act: { method: "tools/call", params: { name: "crash" } } },
      { id: "unfit", act: call("strict"), assert: refused },
      { id: "unlisted", act: call("strikt"), assert: refused },
      { id: "on-purpose", act: call("strict"), checkArguments: false },
    ],
    { allowTools: ["str*"], checkArguments: true },
  );
  const result = await run();
  expect(statuses(result)).toEqual({ forbidden: "skipped", unfit: "error", unlisted: "error", "on-purpose": "passed" });
  expect(result.tests.forbidden.skipReason).toContain("allowlist");
  expect(result.tests.unfit.error).toContain("break its inputSchema");
  expect(result.tests.unlisted.problem.help).toContain('"strict"');
  expect(read("calls")).toBe("x");
});

test("limits, redact and schema files", async () => {
  const { save, run, command } = project(COUNTING, { "schemas/a.json": '{"required": ["a"]}' });
  const conforms = [{ kind: "schema", file: "schemas/a.json" }];
  save(
    [
      { id: "fits", act: give({ a: "q7z and sesame" }), assert: conforms },
      { id: "breaks", act: give({}), assert: conforms },
      { id: "large", act: give(said("x".repeat(3000))) },
    ],
    { limits: { frameBytes: 2000 }, redact: ["q7z", "${{ env.WORD }}"] },
  );
  const [bounded, raised] = await Promise.all(
    [[], ["--limit", "frameBytes=9000"]].map((flags) => run(flags, { WORD: "sesame" })),
  );
  expect(statuses(bounded)).toEqual({ fits: "passed", breaks: "failed", large: "error" });
  expect(raised.tests.large.status).toBe("passed");
  expect(bounded.tests.fits.rawResult.a).toBe("[REDACTED] and [REDACTED]");
  save([{ id: "a", act: give({}), assert: [{ kind: "schema", file: "../a.json" }] }], { limits: { frames: 1 } });
  const { stderr } = await command(["validate", "suite.yaml", "--json"]);
  expect(problemsIn(stderr).map(({ message }) => message)).toEqual([
    'Unknown key "frames".',
    'The path "../a.json" holds "..".',
  ]);
});

test("the receipt has the same bytes from another folder, even for failures", async () => {
  const [first, second] = await Promise.all(
    ["a.yaml", "b.yaml"].map(async (file) => {
      const { save, command, read } = project(COUNTING);
      const slow = { id: "timed", act: call("next"), assert: [{ kind: "duration", min: 1e6 }] };
      await command(["run", save([slow, { id: "crash", act: call("crash") }], {}, file), "--reporter", "receipt"]);
      return read("mcp-workbench-receipt.json");
    }),
  );
  expect(second).toBe(first);
  expect(JSON.parse(first)).toMatchObject({
    success: false,
    suites: [
      {
        tests: [
          { status: "failed", result: said("1") },
          { status: "error", problem: "closed" },
        ],
      },
    ],
  });
});

test("a folder's other JSON is not taken for a suite", async () => {
  const { save, command } = project(COUNTING, {
    "app.json": '{"server": {"command": "no-such-program"}}',
    "nested.json": '{"server": {"port": 1}, "data": {"cases": []}}',
    "receipt.json": '{"server": "configured stdio server", "cases": []}',
    "schema.json": '{"title": "mcp-workbench.dev/v0alpha1"}',
    "latin1.json": Buffer.from([0x22, 0xe9, 0x22]),
  });
  save([{ id: "a", act: give({}) }]);
  expect((await command(["validate", "--json"])).json.files.map(({ file }) => file)).toEqual(["suite.yaml"]);
});

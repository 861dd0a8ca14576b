import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { ROOT } from "../support/cli.js";
import { byId, call, failing, is, passing, project, SERVER, statuses, suite } from "./project.js";

const sample = (name) => ({ [name]: readFileSync(join(ROOT, "test/fixtures/samples", name), "utf8") });
const SAMPLE = { ...sample("tally-plugin.mjs"), ...sample("workbench.config.yaml") };
const GREEN = { "s.yaml": suite({ tests: [passing("good")] }) };
const MIXED = { "s.yaml": suite({ tests: [passing("good"), failing("bad")] }) };

const plugin = (name, body, apiVersion = "0.4") =>
  `{ manifest: { name: "${name}", version: "1", apiVersion: "${apiVersion}" }, async register(host) { ${body} } }`;

test("the sample plugin loads from the config file: its reporter writes and its command runs", async () => {
  const { cli, read } = project({ ...SAMPLE, ...MIXED });
  await cli(["run", "s.yaml", "--reporter", "tally"]);
  expect(read("tally.txt")).toBe("s.yaml 1/2\n");
  const command = await cli(["tally-args", "a", "b", "--size", "4", "c"]);
  expect([command.code, command.stdout, command.stderr]).toEqual([3, "", "[tally] 3 given\n"]);
  expect((await cli(["plugins", "list"])).stdout).toMatch(/tally +\(tally\) One line.*tally-args +\(tally\) Exits/s);
});

test("both stock specifiers resolve to the built-in reporters", async () => {
  const { cli, read } = project({ ...GREEN, "workbench.config.yml": 'plugins: ["@mcp-workbench/plugin-junit"]' });
  const flags = ["--plugin", "@mcp-workbench/plugin-html-report", "--reporter", "html", "--reporter", "junit"];
  const { code, stderr } = await cli(["run", ...flags]);
  expect([code, stderr]).toEqual([0, "Wrote mcp-workbench-report.html\nWrote mcp-workbench-report.xml\n"]);
  expect(read("mcp-workbench-report.xml")).toContain('<testsuites name="MCP Workbench"');
  expect(read("mcp-workbench-report.html")).toMatch(/^<!doctype html>/i);
});

test("a package is resolved from the project, as ESM or as CommonJS", async () => {
  const command = (name) =>
    plugin(name, `host.registerCommand({ name: "${name}", run: (input) => console.log(JSON.stringify(input)) });`);
  const { cli } = project({
    "node_modules/modern/package.json": JSON.stringify({ type: "module", exports: { import: "./main.js" } }),
    "node_modules/modern/main.js": `export const plugin = ${command("modern")};`,
    "node_modules/compiled/index.js": `exports.__esModule = true; exports.default = ${command("compiled")};`,
    "workbench.config.yaml": "plugins: [modern]",
  });
  const { json, stderr } = await cli(["compiled", "--plugin", "compiled", "x", "--to=y", "--json"]);
  expect([json, stderr]).toEqual([{ args: ["x"], options: { to: "y", json: true } }, ""]);
  expect((await cli(["modern"])).json).toEqual({ args: [], options: {} });
});

test("a plugin that cannot load is a warning, and none can spoil stdout", async () => {
  const noisy = 'console.log("hello"); host.logger.info("ready");';
  const reporter = (text) => `host.registerReporter({ name: "loud", generate: () => console.log("${text}") });`;
  const files = {
    "old.mjs": `export default ${plugin("old", "", "0.3")};`,
    "throws.mjs": `export default ${plugin("throws", 'throw new Error("no luck");')};`,
    "first.mjs": `export default ${plugin("first", noisy + reporter("first wins"))};`,
    "second.mjs": `export default ${plugin("second", reporter("second wins"))};`,
  };
  const flags = [...Object.keys(files), "gone.mjs"].flatMap((name) => ["--plugin", `./${name}`]);
  const { code, json, stderr } = await project({ ...GREEN, ...files }).cli([
    "run",
    ...flags,
    "--reporter",
    "json",
    "--reporter",
    "loud",
  ]);
  expect([code, json.passed]).toEqual([0, 1]);
  for (const text of [
    'must be "0.4"',
    "no luck",
    "[first] ready",
    '"loud" of second is ignored',
    "there is no file",
    "first wins",
  ])
    expect(stderr).toContain(text);
});

test("a reporter that throws fails the run, and one that edits the report cannot turn it green", async () => {
  const body = `host.registerReporter({ name: "throws", generate() { throw new Error("no ink"); } });
    host.registerReporter({ name: "edits", generate({ report }) { report.tests.length = 0; } });`;
  const { cli } = project({
    ...MIXED,
    "p.mjs": `export default ${plugin("p", body)};`,
    "workbench.config.yaml": "plugins: [./p.mjs]",
  });
  const thrown = await cli(["run", "--ids", "good", "--reporter", "throws"]);
  expect([thrown.code, thrown.stderr]).toEqual([1, expect.stringContaining('The reporter "throws" failed: no ink')]);
  const edited = await cli(["run", "--reporter", "edits", "--json"]);
  expect([edited.code, edited.json.tests.length]).toEqual([1, 2]);
});

test("custom assertion kinds are validated, get their placeholders filled, and pass only on a plain yes", async () => {
  const body = `host.registerAssertion({
      kind: "shorterThan",
      validate: ({ length }) => (typeof length === "number" ? undefined : "length must be a number."),
      check: ({ assertion, result }) => ({ passed: result.content[0].text.length < assertion.length, message: "Too long." }),
    });
    host.registerAssertion({ kind: "forgetful", check() {} });
    host.registerAssertion({ kind: "throwing", check() { throw new Error("Not so."); } });
    host.registerAssertion({ kind: "outOfStock", acceptsError: true, check: ({ error }) => error?.data.stock === 0 });`;
  const checking = (id, assertion, tool = "echo") => ({ id, act: call(tool), assert: [assertion] });
  const { cli } = project({
    "p.mjs": `export default ${plugin("p", body)};`,
    "bad.yaml": suite({ tests: [checking("bad", { kind: "shorterThan", length: "nine" })] }),
    "s.yaml": suite({
      vars: { most: 9 },
      tests: [
        checking("short", { kind: "shorterThan", length: "${{ vars.most }}" }),
        checking("long", { kind: "shorterThan", length: 1 }),
        checking("no-result", { kind: "shorterThan", length: 9 }, "refuse"),
        checking("forgetful", { kind: "forgetful" }),
        checking("throwing", { kind: "throwing" }),
        checking("error", { kind: "outOfStock" }, "refuse"),
      ],
    }),
  });
  const { json } = await cli(["run", "s.yaml", "--plugin", "./p.mjs", "--json"]);
  expect(
    json.tests.map(({ status, assertionResults: [{ message }] }) => (status === "passed" ? status : message)),
  ).toEqual([
    "passed",
    "Too long.",
    expect.stringContaining("There is no result to check"),
    'The check of "forgetful" returned no verdict.',
    "Not so.",
    "passed",
  ]);
  expect((await cli(["run", "bad.yaml", "--plugin", "./p.mjs"])).stderr).toMatch(
    /length must be a number\.\s+--> bad\.yaml:\d+/,
  );
});

test("the config file gives named servers, the suites to run and defaults that flags outrank", async () => {
  const config = {
    servers: { orchard: { ...SERVER, env: { FRUIT: "${{ env.SEASON }} plum" } } },
    suites: ["tests"],
    defaults: { minCoverage: 87.5, reporter: "junit=out.xml", lang: "ko" },
  };
  const tests = [{ id: "fruit", act: call("fruit"), assert: [is("$.content[0].text", "late plum")] }];
  const { cli, read } = project(
    {
      "workbench.config.yaml": JSON.stringify(config),
      "tests/s.yaml": suite({ server: "orchard", tests }),
      "elsewhere.yaml": suite({ server: { command: "./no-such-server" }, tests }),
    },
    'serve({ tools: { fruit: () => text(process.env.FRUIT), idle: () => text("") } });',
  );
  const env = { SEASON: "late" };
  const byDefault = await cli(["run"], env);
  expect([byDefault.code, byDefault.stdout]).toEqual([1, expect.stringMatching(/✓ fruit.*최소 기준 87.5%/s)]);
  expect(read("out.xml")).toContain('name="fruit"');
  const { code, json } = await cli(
    ["run", "elsewhere.yaml", "--server", "orchard", "--min-coverage", "50", "--json"],
    env,
  );
  expect([code, statuses(json), byId(json).fruit.suite]).toEqual([0, { fruit: "passed" }, "elsewhere.yaml"]);
});

test("a mistake in the config file is shown at its line", async () => {
  const { code, stderr } = await project({ ...GREEN, "workbench.config.yaml": "defaults:\n  timout: 5\n" }).cli([
    "run",
  ]);
  expect([code, stderr]).toEqual([1, expect.stringMatching(/workbench\.config\.yaml:2:3.*Did you mean "timeout"/s)]);
});

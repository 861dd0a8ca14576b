import { existsSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { ROOT, workbench } from "../support/cli.js";
import { REDNESS } from "../support/redness.js";
import { kitSource } from "../support/servers.js";
import { call, passing, project, SERVER, suite, until } from "./project.js";

const NAMES = Object.keys(REDNESS);
const ALL = NAMES.map((name) => `--reporter=${name}=out/${name}`);
const GOOD = suite({ tests: [passing("a")] });
const HANGING = suite({ tests: [passing("a"), { id: "b", act: call("hang") }] });
const program = (name: string) => [process.execPath, join(ROOT, "dist", `${name}.js`)];

function expectRed(read: (file: string) => string, reason: RegExp) {
  for (const name of NAMES) {
    expect(read(`out/${name}`), name).toMatch(REDNESS[name]);
    // A receipt has codes in place of messages.
    expect(read(`out/${name}`), name).toMatch(name === "receipt" ? /\(stopped\)|run\/interrupted/ : reason);
  }
}

test("an interrupted run is an error in every format", async () => {
  const { start, marks, read } = project({ "a.yaml": HANGING });
  const run = start(["run", "a.yaml", ...ALL]);
  await until(() => expect(marks()).toContain("hanging"));
  run.child.kill("SIGTERM");
  expect((await run.done).code).toBe(143);
  expectRed(read, /interrupted/);
  expect(read("out/junit")).toMatch(/<testsuites [^>]*errors="1"/);
});

test("a bad suite, flag, config or plugin turns the earlier green reports red, with the reason", async () => {
  const { cli, read, write } = project({
    "a.yaml": GOOD,
    "bad.yaml": suite({ tests: [passing("a")], quince: 1 }),
    "plugin.mjs": `export default { manifest: { name: "p", version: "1", apiVersion: "0.4" },
      register: (host) => host.registerReporter({ name: "p", generate() { throw new Error("Out of ink"); } }) };`,
  });
  expect((await cli(["run", "a.yaml", ...ALL])).code).toBe(0);
  const green = NAMES.map((name) => read(`out/${name}`));
  for (const [args, reason, config = "{}"] of [
    [["bad.yaml"], /quince/],
    [["a.yaml", "--plum"], /--plum/],
    [["a.yaml", "--timeout", "soon"], /soon/],
    [["a.yaml", "--plugin", "./plugin.mjs", "--reporter", "p"], /Out of ink/],
    [["a.yaml"], /medlar/, "medlar: 1"],
  ] as const) {
    for (const [index, name] of NAMES.entries()) write(`out/${name}`, green[index]);
    write("workbench.config.yaml", config);
    expect((await cli(["run", ...args, ...ALL])).code).toBe(1);
    expectRed(read, reason);
  }
  write("workbench.config.yaml", "{}");
  expect((await cli(["merge", "out/json"])).stderr).toMatch(/out\/json is of a run that stopped.*medlar/s);
});

test("a stopped run replaces no file of another kind, and no input", async () => {
  const { cli, read } = project({ "a.yaml": GOOD, "notes.txt": "mine" });
  await cli(["run", "a.yaml", "--reporter=json=r.json", "--junit", "r.xml"]);
  const json = read("r.json");
  const args = ["--compare=r.json", "--reporter=json=r.json", "--html", "notes.txt", "--junit", "r.xml", "--plum"];
  expect((await cli(["bench", ...args])).code).toBe(1);
  expect([read("r.json"), read("notes.txt")]).toEqual([json, "mine"]);
  expect(read("r.xml")).toMatch(REDNESS.junit);
});

test("a second Ctrl-C leaves no earlier report", async () => {
  const { cli, start, marks, path } = project({
    "a.yaml": GOOD,
    "b.yaml": suite({ tests: [{ id: "b", act: call("hang") }], teardown: [{ act: call("hang") }] }),
  });
  await cli(["run", "a.yaml", "--junit", "r.xml"]);
  const run = start(["run", "b.yaml", "--junit", "r.xml"]);
  for (const count of [1, 2]) {
    await until(() => expect(marks()).toHaveLength(count));
    run.child.kill("SIGINT");
  }
  expect([(await run.done).code, existsSync(path("r.xml"))]).toEqual([130, false]);
});

test("mcp-probe and mcp-breakbench leave no earlier report after a bad file", async () => {
  const { dir, path, write } = project({
    "p.json": JSON.stringify({
      version: 1,
      server: SERVER,
      scenarios: [{ name: "a", steps: [{ send: { method: "ping" }, expect: { result: {} } }] }],
    }),
    "b.json": JSON.stringify({ server: SERVER, allow_tools: [], cases: [] }),
  });
  const outputs = ["p.xml", "p.sarif", "p.out", "b.out", "b.html"];
  const both = async () => {
    const runs = await Promise.all([
      workbench(["run", "--config", "p.json", "--junit=p.xml", "--sarif", "p.sarif", "--report", "p.out"], {
        cwd: dir,
        program: program("mcp-probe"),
      }),
      workbench(["run", "b.json", "--json-out", "b.out", "--html-out", "b.html"], {
        cwd: dir,
        program: program("mcp-breakbench"),
      }),
    ]);
    return [runs.map(({ code }) => code), outputs.filter((file) => existsSync(path(file)))];
  };
  expect(await both()).toEqual([[0, 0], outputs]);
  for (const file of ["p.json", "b.json"]) write(file, "{");
  expect(await both()).toEqual([[1, 2], []]);
});

test("SARIF places a live server's findings in its own file, from the root of the repository", async () => {
  const server = { command: "node", args: ["main.mjs"] };
  const { path } = project({
    "my app/main.mjs": kitSource(`serve({ tools: { "a.b": text } });`),
    "my app/.mcp.json": JSON.stringify({ mcpServers: { hosted: server } }),
    "my app/workbench.config.yaml": JSON.stringify({ servers: { own: server } }),
  });
  mkdirSync(path(".git"));
  const places = async (...args: string[]) => {
    const { stdout } = await workbench(["lint", "--sarif", "-", ...args], { cwd: path("my app") });
    const { results } = JSON.parse(stdout).runs[0];
    return [...new Set(results.map(({ locations }) => locations[0].physicalLocation.artifactLocation.uri))];
  };
  expect(
    await Promise.all([places("--", "node", "main.mjs"), places("--server", "hosted"), places("--server", "own")]),
  ).toEqual([["my%20app/main.mjs"], ["my%20app/.mcp.json"], ["my%20app/workbench.config.yaml"]]);
});

// The parts of the extension that need no editor, against the real command.
import { readFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { describe, expect, test } from "vitest";
import { readOutline, readReport } from "../../editors/vscode/src/cli/answers.js";
import { Invocation } from "../../editors/vscode/src/cli/invocation.js";
import { locateCommand } from "../../editors/vscode/src/cli/locate.js";
import { homeOf, projectServer } from "../../editors/vscode/src/commands/project-server.js";
import { en } from "../../editors/vscode/src/locales/en.js";
import { conclude } from "../../editors/vscode/src/results/conclude.js";
import { onlyChosen, outcomeOf, overlay } from "../../editors/vscode/src/results/outcome.js";
import { ofCheck } from "../../editors/vscode/src/results/remarks.js";
import { isSuiteText } from "../../editors/vscode/src/suites/recognise.js";
import { splitWords } from "../../src/base/text/command-words.js";
import { API_VERSION, call, give, project } from "../suites/support.js";
import { cleanEnv, ROOT, WORKBENCH } from "../support/cli.js";
import { scratch } from "../support/scratch.js";
import { kitSource } from "../support/servers.js";

const node = (args, cwd = scratch().dir) =>
  new Invocation({ command: process.execPath, args, cwd, env: cleanEnv(cwd) });
const run = (cwd, ...flags) =>
  outcomeOf(node([WORKBENCH, "run", "suite.yaml", "--json", ...flags], cwd).answer(readReport));

test.each([
  [`apiVersion: ${API_VERSION}\n`, true],
  [`{ "apiVersion": "${API_VERSION}" }`, true],
  ["apiVersion: mcp-workbench.dev/v9\n", true],
  [`apiversion: ${API_VERSION}\n`, true],
  [`apiVersion: "${API_VERSION}"\ntests: [\n`, true],
  ["server: { command: x }\ntests: [{ act: { method: ping } }]\n", true],
  [`# apiVersion: ${API_VERSION}\nname: x\n`, false],
  [`jobs:\n  run: |\n    apiVersion: ${API_VERSION}\n`, false],
  [`apiVersion: v1\ndata:\n  apiVersion: ${API_VERSION}\n---\nkind: Other\n`, false],
  ["", false],
])("is %j a suite: %s", (text, expected) => {
  expect(isSuiteText(text)).toBe(expected);
});

test("a check gives each problem once, with its place, and a server that does not start is one too", async () => {
  const { dir, path, write } = scratch({
    "server.mjs": kitSource(`console.log("Ready"); serve();`),
    "a.yaml": `apiVersion: ${API_VERSION}\ntests:\n  - { id: prune, act: { method: orchard/prune, params: {} } }\n`,
  });
  const asked = { name: "s", flags: [], program: { command: "node", args: ["server.mjs"] } };
  expect([projectServer(dir), homeOf(asked, dir)]).toEqual([undefined, path("server.mjs")]);
  write(
    "workbench.config.yaml",
    "server: s\nservers: { s: { command: node, args: [server.mjs] } }\nsuites: a.yaml\nignore: [jsonrpc, lifecycle]",
  );
  const server = projectServer(dir);
  expect([server, homeOf(server, dir)]).toEqual([{ name: "s", flags: [] }, path("workbench.config.yaml")]);

  const check = (...flags) => outcomeOf(node([WORKBENCH, "check", ...flags, "--json"], dir).answer(readReport));
  const [outcome, absent] = await Promise.all([check(), check("--command=no-such-server")]);
  expect(ofCheck(outcome, en.command).filter(({ level }) => level === "error")).toMatchObject([
    { code: expect.stringMatching(/^stdio\//) },
    { code: "prune", explanation: { location: { file: "a.yaml", line: 3 } } },
  ]);
  expect(conclude([outcome], en)).toEqual({ level: "error", message: expect.stringMatching(/^FAIL +2 to fix/) });
  expect(ofCheck(absent, en.command)).toMatchObject([
    { level: "error", explanation: { message: expect.stringContaining("no-such-server") } },
  ]);
});

test("arguments split at spaces, keep backslashes, and refuse an open quote", () => {
  expect(splitWords(String.raw` C:\srv\a.js  "two words" --name='it "is"' "" `)).toEqual([
    String.raw`C:\srv\a.js`,
    "two words",
    '--name=it "is"',
    "",
  ]);
  expect(splitWords('a "b')).toBeUndefined();
});

describe("finding the command", () => {
  const BIN = "node_modules/.bin/mcp-workbench";
  const find = (files, setting = "mcp-workbench", isWindows = false) => {
    const { dir, path } = scratch(Object.fromEntries(files.map((file) => [file, ""])));
    const env = { [isWindows ? "Path" : "PATH"]: [".", path("global")].join(delimiter) };
    const found = locateCommand(setting, { root: path("work"), from: path("work/a/tests"), env, isWindows });
    return found?.slice(dir.length + 1).replaceAll("\\", "/");
  };

  test("the nearest node_modules comes first, then PATH, and nothing above the workspace", () => {
    const places = [`work/a/${BIN}`, `work/${BIN}`, "global/mcp-workbench", BIN];
    expect(places.map((_, index) => find(places.slice(index)))).toEqual([...places.slice(0, 3), undefined]);
  });

  test("a path in the setting is the only place", () => {
    const files = ["work/tools/cli.js", `work/${BIN}`];
    expect(find(files, "tools/cli.js")).toBe("work/tools/cli.js");
    expect(find(files, "${workspaceFolder}/tools/cli.js")).toBe("work/tools/cli.js");
    expect(find(files, "./mcp-workbench")).toBeUndefined();
  });

  test("on Windows the .cmd outranks the shell script beside it", () => {
    expect(find(["global/mcp-workbench", "global/mcp-workbench.cmd"], undefined, true)).toBe(
      "global/mcp-workbench.cmd",
    );
  });
});

describe("a program that gives no answer", () => {
  test.each([
    ['console.error("out of cheese"); process.exit(7)', /exited with code 7/, "out of cheese"],
    ['console.log("Welcome"); console.log("{}")', /cannot read/, "Welcome"],
    ["console.log(JSON.stringify({ passed: 1, total: 1, tests: [] }))", /cannot read/, '"passed"'],
  ])("%s", async (script, message, evidence) => {
    const { problem } = await outcomeOf(node(["-e", script]).answer(readReport));
    expect(problem).toMatchObject({
      message: expect.stringMatching(message),
      evidence: [{ text: expect.stringContaining(evidence) }],
    });
  });

  test("one that hangs is stopped", async () => {
    await expect(node(["-e", "setInterval(() => {}, 1000)"]).answer(readOutline, 50)).rejects.toThrow(
      "did not finish within",
    );
  });

  test("one that is not there", async () => {
    const { dir, path } = scratch();
    const invocation = new Invocation({ command: path("gone"), args: [], cwd: dir, env: {} });
    await expect(invocation.answer(readOutline)).rejects.toThrow("could not be started (ENOENT)");
  });
});

test("a run of one test clears no other failure, and a skipped run is no good news", async () => {
  const { dir, save } = project();
  const tests = (second) => [
    { id: "first", act: call("refuse") },
    { id: "second", act: second },
    { id: "third", skip: true, act: give({}) },
  ];
  save(tests(call("refuse")));
  const before = await run(dir);
  save(tests(give({})));
  const [one, skipped] = await Promise.all([run(dir, "--id=second"), run(dir, "--id=third")]);
  expect(onlyChosen(one.report, ["second"])).toMatchObject({ passed: 1, total: 1 });
  expect(overlay(before.report, one.report, ["second"])).toMatchObject({ errors: 1, passed: 1, skipped: 1 });
  expect([before, one, skipped].map((outcome) => conclude([outcome], en).level)).toEqual(["error", "info", "error"]);
});

test("a run that fails only by --strict says why", async () => {
  const { dir, save } = project(`console.log("hello"); serve();`);
  save([{ id: "alive", act: { method: "ping" } }]);
  expect(conclude([await run(dir, "--strict")], en)).toEqual({
    level: "error",
    message: expect.stringMatching(/^FAIL +1 passed.*stdout/),
  });
});

test("the manifest's text exists in every language", () => {
  const read = (name) => readFileSync(join(ROOT, "editors", "vscode", name), "utf8");
  const keys = [...new Set(read("package.json").match(/(?<="%)\w+(?=%")/g))].sort();
  for (const name of ["package.nls.json", "package.nls.ko.json"])
    expect(Object.keys(JSON.parse(read(name))).sort()).toEqual(keys);
});

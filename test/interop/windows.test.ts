// The package as Linux builds it, on Windows's Node under Wine.
import { execFileSync, spawnSync } from "node:child_process";
import {
  closeSync,
  cpSync,
  mkdirSync,
  mkdtempSync,
  openSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { afterAll, beforeEach, expect, test, vi } from "vitest";
import { shellLine } from "../../src/base/text/shell.js";
import { ROOT } from "../support/cli.js";
import { need, onPath } from "../support/needs.js";

const NODE = process.env.MCPWB_WINDOWS_NODE;
const work = mkdtempSync(join(tmpdir(), "mcpwb-wine-"));
const project = join(work, "my project");
const env = {
  PATH: process.env.PATH,
  HOME: work,
  NO_COLOR: "1",
  WINEPREFIX: join(work, "prefix"),
  WINEDEBUG: "-all",
  WINEDLLOVERRIDES: "mscoree=;mshtml=",
  WINEPATH: `Z:${dirname(NODE ?? "")}`.replaceAll("/", "\\"),
};
const ARGUMENTS = ["two words", 'say "hi"', "a&b|c", "C:\\my dir\\", ""];
const FILES = {
  "my server.cmd": '@node "%~dp0server.mjs" %*\r\n',
  "server.mjs": `import { spawn } from "node:child_process";
    import { serve, text } from "./kit.mjs";
    if (process.env.STUBBORN) {
      setInterval(() => {}, 1000);
      spawn("node", ["-e", "setInterval(() => {}, 1000)"], { stdio: "ignore" });
    }
    const run = () => text(JSON.stringify(process.argv.slice(2)));
    serve({ tools: { words: { description: "Lists the server's arguments.", run } } });`,
};
let isReady = false;

beforeEach((context) => {
  need(context, onPath("wine") && NODE, "it needs Wine, and a node.exe in MCPWB_WINDOWS_NODE");
  if (isReady) return;
  execFileSync("winecfg", ["-v", "win10"], { env, stdio: "ignore" });
  // Packed from a copy, since packing the checkout would rebuild the dist/ that other tests are running.
  const { scripts: _, ...manifest } = JSON.parse(readFileSync(join(ROOT, "package.json"), "utf8"));
  cpSync(join(ROOT, "dist"), join(work, "package/dist"), { recursive: true });
  writeFileSync(join(work, "package/package.json"), JSON.stringify(manifest));
  mkdirSync(project);
  const npm = (...args) => execFileSync("npm", [...args, "--silent"], { cwd: project, encoding: "utf8" }).trim();
  npm("install", "--prefix", project, "--prefer-offline", "--no-audit", `./${npm("pack", join(work, "package"))}`);
  cpSync(join(ROOT, "test/fixtures/kit.mjs"), join(project, "kit.mjs"));
  for (const [name, text] of Object.entries(FILES)) writeFileSync(join(project, name), text);
  isReady = true;
}, 300_000);

afterAll(() => {
  if (isReady) spawnSync("wineserver", ["-k"], { env });
  rmSync(work, { recursive: true, force: true, maxRetries: 5 });
});

const WORKBENCH = "node_modules\\mcpwb\\dist\\mcp-workbench.js";

/** Node cannot use Wine's view of a pipe or a terminal, so the streams are files. */
function wine(...args) {
  const streams = [openSync("/dev/null", "r"), openSync(join(work, "out"), "w"), openSync(join(work, "err"), "w")];
  const { status } = spawnSync("wine", args, { cwd: project, env, stdio: streams, timeout: 240_000 });
  streams.forEach(closeSync);
  return {
    code: status,
    stdout: readFileSync(join(work, "out"), "utf8"),
    stderr: readFileSync(join(work, "err"), "utf8"),
  };
}
const workbench = (...args) => wine(NODE, WORKBENCH, ...args);

/** The Node and cmd.exe processes of this Wine. */
function running() {
  return readdirSync("/proc").flatMap((pid) => {
    try {
      const [variables, line] = ["environ", "cmdline"].map((file) => readFileSync(`/proc/${pid}/${file}`, "utf8"));
      return variables.includes(env.WINEPREFIX) && /\b(?:node|cmd)\b/.test(line) ? [line] : [];
    } catch {
      return [];
    }
  });
}

test("check passes the demo server, and run its suite", () => {
  const { code, stdout } = workbench("check", "--json", "--", "mcp-workbench-demo");
  expect([code, JSON.parse(stdout).parts.map(({ kind }) => kind)]).toEqual([
    0,
    expect.arrayContaining(["conformance", "lint"]),
  ]);
  cpSync(join(ROOT, "examples/demo.yaml"), join(project, "demo.yaml"));
  expect(workbench("run", "demo.yaml").stdout).toMatch(/PASS +13 passed, 0 failed/);
});

test("a .cmd shim gets its arguments unchanged, also through record", () => {
  const record = ["node", WORKBENCH, "record", "--output", "trace.ndjson"];
  const { stdout, stderr } = workbench("call", "words", "--json", "--", ...record, "--", ".\\my server", ...ARGUMENTS);
  expect(JSON.parse(JSON.parse(stdout).content?.[0].text ?? "null"), stdout + stderr).toEqual(ARGUMENTS);
  expect(readFileSync(join(project, "trace.ndjson"), "utf8")).toContain('"method":"tools/call"');
});

// Wine 8's taskkill lacks /t, so a server behind a shim can be seen to end only if it does so when its input ends.
test("no process is left, even of a server that ignores the end of its input and has a child", async () => {
  expect(workbench("inspect", "--env", "STUBBORN=1", "--", "node", "server.mjs").code).toBe(0);
  expect(workbench("inspect", "--", ".\\my server.cmd").code).toBe(0);
  await vi.waitFor(() => expect(running()).toEqual([]), 20_000);
});

test("a missing command is not found", () => {
  expect(workbench("inspect", "--", "nosuch").stderr).toContain('Cannot start "nosuch": the command was not found.');
});

test("cmd.exe reads a printed command as it was meant", () => {
  const line = shellLine(["node", "-p", "JSON.stringify(process.argv.slice(1))", "--", ...ARGUMENTS, "get_*,a"], "cmd");
  writeFileSync(join(project, "pasted.cmd"), `@${line}\r\n`);
  expect(JSON.parse(wine("cmd", "/c", "pasted.cmd").stdout)).toEqual([...ARGUMENTS, "get_*,a"]);
});

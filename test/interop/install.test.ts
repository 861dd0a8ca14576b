import { execFileSync } from "node:child_process";
import { cpSync, existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { pathToFileURL } from "node:url";
import { afterAll, beforeAll, expect, test } from "vitest";
import { needsBrowser } from "../support/browser.js";
import { ROOT, workbench } from "../support/cli.js";
import { scratch } from "../support/scratch.js";
import { openUi } from "../support/ui-page.js";

needsBrowser();

// As in a user's own shell: `npm run` has put its settings and this checkout's programs into ours.
const userPath = (process.env.PATH ?? "").split(delimiter).filter((folder) => !folder.includes("node_modules"));
const isFromNpmRun = (name) => /^npm_(?:package_|lifecycle_|config_(?:local_prefix|global_prefix|prefix)$)/.test(name);
const env = {
  ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !isFromNpmRun(name))),
  PATH: userPath.join(delimiter),
};
const run = (cwd, command, ...args) => execFileSync(command, args, { cwd, env, encoding: "utf8", stdio: "pipe" });

// A repository of the files as they are now, so that nothing here rebuilds the dist/ that other tests are running.
const work = mkdtempSync(join(tmpdir(), "mcpwb-install-"));
const clone = join(work, "clone");
let tarball: string;

beforeAll(() => {
  const files = run(ROOT, "git", "ls-files", "--cached", "--others", "--exclude-standard", "-z").split("\0");
  for (const file of files) if (file && existsSync(join(ROOT, file))) cpSync(join(ROOT, file), join(clone, file));
  run(clone, "git", "init", "--quiet");
  run(clone, "git", "add", ".");
  run(clone, "git", "-c", "user.name=test", "-c", "user.email=test@example.invalid", "commit", "--quiet", "-m", "All");
});

afterAll(() => rmSync(work, { recursive: true, force: true }));

function packed() {
  tarball ??= join(work, run(clone, "npm", "pack", "--silent", "--pack-destination", work).trim().split("\n").at(-1));
  return tarball;
}

test("npm start sets up a fresh clone and runs the example suite", () => {
  expect(existsSync(join(clone, "node_modules"))).toBe(false);
  expect(run(clone, "npm", "start")).toMatch(/PASS.* 13 passed, 0 failed/);
});

test.for([
  ["the clone", () => clone],
  ["a tarball", packed],
  ["a git URL", () => `git+${pathToFileURL(clone)}`],
] as const)("installed globally from %s, the commands and the web UI work", async ([, source]) => {
  const [{ path }, { dir, read }] = [scratch(), scratch()];
  run(dir, "npm", "install", "--global", "--prefix", path("global"), source());
  const options = {
    cwd: dir,
    program: [path("global/bin/mcp-workbench")],
    env: { PATH: [path("global/bin"), ...userPath].join(delimiter) },
  };
  expect((await workbench(["init"], options)).code).toBe(0);
  const { code, json } = await workbench(["run", "--json", "--html", "report.html"], options);
  expect([json.passed, json.total, code]).toEqual([3, 3, 0]);
  expect(read("report.html")).toContain("weather-in-seoul");
  // The suite gets committed, so it must not name a path of this machine.
  expect(read("mcp-workbench.yaml")).not.toContain("$schema=");
  expect(run(dir, path("global/bin/mcp-workbench-demo"), "--version")).toMatch(/\d+\.\d+\.\d+/);
  for (const server of [["mcp-workbench", "serve"], ["mcp-workbench-server"], ["workbench-mcp"]]) {
    expect((await workbench(["inspect", "--json", "--", ...server], options)).json.tools.length).toBeGreaterThan(3);
  }
  const { page, openView } = await openUi(["--", "mcp-workbench-demo"], {
    ...options,
    files: { "suite.yaml": read("mcp-workbench.yaml") },
  });
  await page.getByText("Is this server ready?").waitFor();
  await openView("Tools");
  await page.getByRole("option", { name: "get_weather" }).waitFor();
  await openView("Tests");
  await page.getByRole("button", { name: "Run all" }).click();
  await page.getByText("3 passed").waitFor();
});

test("the library, its types and the suite schema work in another project", () => {
  const compilerOptions = {
    strict: true,
    module: "NodeNext",
    target: "ES2023",
    // As in most projects for Node, there is no DOM.
    lib: ["ES2023", "ESNext.Disposable"],
    types: ["node"],
    outDir: "out",
    rootDir: ".",
  };
  const { dir, path, read } = scratch({
    "package.json": '{ "type": "module", "private": true }',
    "tsconfig.json": JSON.stringify({ compilerOptions }),
    "suite.yaml":
      "apiVersion: mcp-workbench.dev/v0alpha1\nserver: { command: mcp-workbench-demo }\ntests: [{ id: a, act: { method: ping } }]",
    "main.ts": `
      import { connect, isSuccess, type Report, runSuite } from "mcpwb";
      await using server = await connect({ command: "mcp-workbench-demo" });
      const text: string | undefined = (await server.callTool("get_weather", { city: "Seoul" })).content[0].text;
      const report: Report = await runSuite("suite.yaml");
      // @ts-expect-error A status is one of four words.
      const wrong: number = report.tests[0].status;
      // @ts-expect-error A target needs a command or a URL.
      const never = () => connect({});
      console.log(isSuccess(report), text);`,
  });
  run(dir, "npm", "install", packed(), "@types/node@20");
  run(dir, process.execPath, join(ROOT, "node_modules/typescript/bin/tsc"));
  expect(run(dir, process.execPath, "out/main.js")).toMatch(/^true .*Seoul/);
  run(dir, path("node_modules/.bin/mcp-workbench"), "init");
  expect(existsSync(path(/\$schema=(.*)/.exec(read("mcp-workbench.yaml"))[1]))).toBe(true);
});

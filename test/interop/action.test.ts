import { execFileSync, spawnSync } from "node:child_process";
import { cpSync, existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { runAction } from "../support/action.js";
import { ROOT } from "../support/cli.js";
import { startDemoHttp } from "../support/demo.js";
import { need, onPath } from "../support/needs.js";
import { scratch } from "../support/scratch.js";

const git = (cwd: string, ...args: string[]) =>
  execFileSync("git", ["-c", "user.name=test", "-c", "user.email=test@example.invalid", ...args], {
    cwd,
    encoding: "utf8",
    stdio: "pipe",
  });

/** The files as they are now, with no build, as a runner downloads an action. */
function copyProject(to: string) {
  const files = git(ROOT, "ls-files", "--cached", "--others", "--exclude-standard", "-z").split("\0");
  for (const file of files) if (file && existsSync(join(ROOT, file))) cpSync(join(ROOT, file), join(to, file));
  return to;
}

/** A project with the action where the examples expect it, so that actionlint also checks inputs and outputs. */
function lintWorkflows(actionlint: string, workflows: Record<string, string>) {
  const { dir, write, path } = scratch();
  git(dir, "init");
  for (const name of ["action.yml", "action"]) {
    cpSync(join(ROOT, name), path(`.github/actions/mcp-workbench/${name}`), { recursive: true });
  }
  for (const [name, text] of Object.entries(workflows)) write(`.github/workflows/${name}`, text);
  return spawnSync(actionlint, ["-oneline"], { cwd: dir, encoding: "utf8" });
}

test("actionlint accepts the example workflows and our own, and would notice a wrong input", (context) => {
  const actionlint = need(context, onPath("actionlint"), "actionlint is not on PATH.");
  const workflows = Object.fromEntries(
    ["examples/workflows", ".github/workflows"].flatMap((folder) =>
      readdirSync(join(ROOT, folder)).map((name) => [name, readFileSync(join(ROOT, folder, name), "utf8")]),
    ),
  );
  expect(lintWorkflows(actionlint, workflows)).toMatchObject({ status: 0, stdout: "", stderr: "" });
  const misspelt = workflows["sharded.yml"].replace("merge: shards", "marge: shards");
  expect(lintWorkflows(actionlint, { "a.yml": misspelt }).stdout).toContain('input "marge" is not defined');
});

// npm needs the user's own settings and cache.
const NPM_ENV = { HOME: homedir() };

test("the action builds its own copy, and a URL alone gets the full conformance check", async ({ onTestFinished }) => {
  const { url, stop } = await startDemoHttp();
  onTestFinished(stop);
  const { dir, read } = scratch();
  const job = { workspace: dir, actionPath: copyProject(scratch().dir), env: NPM_ENV };
  const { code, log, sarif } = await runAction({ url, "allow-tools": "get_weather" }, job);
  expect(code, log).toBe(0);
  expect(JSON.parse(read("mcp-probe-results/conformance.json")).passed).toBeGreaterThan(20);
  expect(sarif).toMatchObject({ runs: [{ automationDetails: { id: "mcp-workbench/conformance/" } }] });
});

test("version builds that ref of the action's repository, and says so if there is none", async () => {
  const host = scratch();
  const repository = copyProject(host.path("orchard/workbench"));
  const manifest = join(repository, "package.json");
  writeFileSync(manifest, readFileSync(manifest, "utf8").replace(/"version": ".*?"/, '"version": "99.0.0"'));
  git(repository, "init");
  git(repository, "add", ".");
  git(repository, "commit", "-m", "All");
  git(repository, "tag", "v99");
  git(repository, "rm", "-r", "src");
  git(repository, "commit", "-m", "Break the head, which the tag must not follow");
  const job = {
    workspace: scratch({ "demo.yaml": readFileSync(join(ROOT, "examples/demo.yaml")) }).dir,
    actionPath: copyProject(scratch().dir),
    actionRepository: "orchard/workbench",
    env: { ...NPM_ENV, GITHUB_SERVER_URL: pathToFileURL(host.dir).href },
  };

  const tagged = await runAction({ version: "v99", suite: "demo.yaml" }, job);
  expect(tagged.code, tagged.log).toBe(0);
  expect(tagged.sarif.runs[0].tool.driver.version).toBe("99.0.0");

  const absent = await runAction({ version: "v0.2.0", suite: "demo.yaml" }, job);
  expect(absent.code).toBe(1);
  expect(absent.log).toMatch(/^::error::The version "v0.2.0" could not be fetched.*tags of mcp-probe/);
});

// The action's first step: builds the version that was asked for, and names its folder in the output `home`.
import { spawnSync } from "node:child_process";
import { existsSync, mkdtempSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { input } from "./inputs.mjs";
import { ActionError, runStep, setOutput } from "./runner.mjs";

const OWN_COPY = resolve(fileURLToPath(import.meta.url), "../..");

/** @param {string} cwd @param {string[]} args */
function git(cwd, ...args) {
  const env = { ...process.env, GIT_TERMINAL_PROMPT: "0" };
  const { status, stdout, stderr, error } = spawnSync("git", args, { cwd, env, encoding: "utf8" });
  return { ok: status === 0, said: error?.message ?? (status === 0 ? stdout : stderr).trim() };
}

/** Where this action came from. */
function repository() {
  const { GITHUB_SERVER_URL, MCPWB_REPOSITORY } = process.env;
  // A clone or a submodule. The runner's own download of an action has no .git.
  if (existsSync(join(OWN_COPY, ".git"))) {
    const origin = git(OWN_COPY, "remote", "get-url", "origin");
    return origin.ok ? origin.said : OWN_COPY;
  }
  if (MCPWB_REPOSITORY) return `${GITHUB_SERVER_URL}/${MCPWB_REPOSITORY}`;
  throw new ActionError("This copy of the action has no repository to take a version from. Use version: source.");
}

/** @param {string} ref */
function checkOut(ref) {
  const source = repository();
  const folder = mkdtempSync(join(process.env.RUNNER_TEMP || tmpdir(), "mcp-workbench-"));
  for (const args of [["init"], ["fetch", "--depth=1", "--", source, ref], ["checkout", "FETCH_HEAD"]]) {
    const { ok, said } = git(folder, ...args);
    if (ok) continue;
    const help =
      "The input version is source, or a branch, a tag or a full commit id of MCP Workbench. The tags of mcp-probe are not among them.";
    throw new ActionError(`The version "${ref}" could not be fetched. ${help}\n${said}`);
  }
  return folder;
}

await runStep(() => {
  const version = input("version") || "source";
  const home = version === "source" ? OWN_COPY : checkOut(version);
  const { status } = spawnSync(process.execPath, ["scripts/setup.mjs"], { cwd: home, stdio: "inherit" });
  if (status !== 0) throw new ActionError(`MCP Workbench (${version}) could not be built. The step's log says why.`);
  setOutput("home", home);
});

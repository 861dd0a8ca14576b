// The action's second step: runs every check that the inputs ask for, and fails if any of them did.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { forCodeScanning } from "./code-scanning.mjs";
import { envWithoutInputs, input, isOn } from "./inputs.mjs";
import { planChecks } from "./plan.mjs";
import { ActionError, fail, runStep, setOutput, summarize } from "./runner.mjs";

/** GitHub drops a step's whole summary if it is over a megabyte. */
const LONGEST_EXCERPT = 20_000;

/** Runs a command with its output in the log. @param {string} program @param {string[]} args */
async function execute(program, args) {
  const script = join(process.env.MCPWB_HOME ?? "", "dist", `${program}.js`);
  if (!existsSync(script)) throw new ActionError(`This version of MCP Workbench has no ${program}: ${script}`);
  const child = spawn(process.execPath, [script, ...args], {
    env: envWithoutInputs(),
    stdio: ["ignore", "pipe", "pipe"],
  });
  // The command has servers to stop when the job is cancelled.
  const forward = (/** @type {NodeJS.Signals} */ signal) => child.kill(signal);
  process.on("SIGINT", forward).on("SIGTERM", forward);
  let output = "";
  for (const stream of /** @type {const} */ (["stdout", "stderr"])) {
    child[stream].setEncoding("utf8").on("data", (text) => {
      output = (output + text).slice(-LONGEST_EXCERPT);
      process[stream].write(text);
    });
  }
  const [code] = await once(child, "close");
  process.off("SIGINT", forward).off("SIGTERM", forward);
  if (child.killed) throw new ActionError("The step was cancelled.");
  return { passed: code === 0, output };
}

/** @param {import("./plan.mjs").Check} check @param {string} folder */
async function runCheck({ name, program, command, args }, folder) {
  const stem = join(folder, name);
  const [junit, sarif, json] = [`${stem}.xml`, `${stem}.sarif`, `${stem}.json`];
  // A command that is killed writes none, and an older report must not speak for it.
  const writtenAt = () => statSync(sarif, { throwIfNoEntry: false })?.mtimeMs;
  const before = writtenAt();
  const isProbe = program === "mcp-probe";
  const reports = [`--junit=${junit}`, `--sarif=${sarif}`, isProbe ? `--report=${json}` : `--reporter=json=${json}`];
  console.log(`\n${program} ${command}`);
  const { passed, output } = await execute(program, [command, ...args, ...reports]);
  const hasReport = writtenAt() !== before;
  // mcp-workbench writes its own summary, whenever it has a report.
  if (isProbe || !hasReport) summarize(`${passed ? "✅" : "❌"} ${program} ${command}`, output);
  return { name, passed, hasReport, file: sarif };
}

await runStep(async () => {
  const workingDirectory = input("working-directory") || ".";
  if (!statSync(workingDirectory, { throwIfNoEntry: false })?.isDirectory()) {
    throw new ActionError(`The working-directory ${workingDirectory} is not a folder.`);
  }
  process.chdir(workingDirectory);
  const [checks, uploads] = [planChecks(), isOn("upload-sarif")];
  const folder = input("results-dir") || "mcp-probe-results";
  setOutput("results-dir", resolve(folder));

  const outcomes = [];
  for (const check of checks) outcomes.push(await runCheck(check, folder));

  const reported = outcomes.filter(({ hasReport }) => hasReport);
  if (reported.length > 0) {
    // Not among the results, where whoever reads the whole folder would get each finding twice.
    const file = join(mkdtempSync(join(process.env.RUNNER_TEMP || tmpdir(), "mcp-workbench-")), "findings.sarif");
    writeFileSync(file, forCodeScanning(reported, input("sarif-category") || "mcp-workbench"));
    setOutput("sarif-file", file);
    setOutput("upload-sarif", String(uploads));
  }
  const failed = outcomes.filter(({ passed }) => !passed).map(({ name }) => name);
  if (failed.length > 0) fail(`MCP Workbench failed in: ${failed.join(", ")}. The job summary has the details.`);
});

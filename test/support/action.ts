import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { load } from "js-yaml";
import { ROOT, workbench } from "./cli.js";
import { scratch } from "./scratch.js";

export const ACTION = load(readFileSync(join(ROOT, "action.yml"), "utf8"));

interface Job {
  /** The checkout. */
  workspace: string;
  /** Where the runner has put the action. Without it, this checkout's build is used and the first step left out. */
  actionPath?: string;
  /** `owner/name` in `uses:`. */
  actionRepository?: string;
  env?: Record<string, string | undefined>;
}

/** Runs the `run` steps of action.yml as a runner does, so that the wiring is tested with the scripts. */
export async function runAction(inputs: Record<string, string>, { workspace, actionPath, actionRepository, env }: Job) {
  const unknown = Object.keys(inputs).filter((name) => !(name in ACTION.inputs));
  if (unknown.length > 0) throw new Error(`action.yml has no input ${unknown.join(", ")}`);
  const temp = scratch({ summary: "" });
  const values = new Map([["github.action_repository", actionRepository]]);
  for (const name of Object.keys(ACTION.inputs))
    values.set(`inputs.${name}`, inputs[name] ?? ACTION.inputs[name].default);
  const fill = (text: string) => text.replace(/\$\{\{ (.*?) \}\}/g, (_, name) => values.get(name) ?? "");
  const fillAll = (entries) => Object.fromEntries(entries.map(([name, text]) => [name, fill(text)]));
  if (!actionPath) values.set("steps.install.outputs.home", ROOT);

  let [code, log] = [0, ""];
  for (const step of ACTION.runs.steps) {
    if (!step.run || code !== 0 || (step.id === "install" && !actionPath)) continue;
    const outputFile = temp.write(`${step.id}.output`, "");
    const done = await workbench(["-c", fill(step.run)], {
      program: ["bash", "--noprofile", "--norc", "-eo", "pipefail"],
      cwd: workspace,
      env: {
        GITHUB_ACTIONS: "true",
        GITHUB_ACTION_PATH: actionPath ?? ROOT,
        GITHUB_WORKSPACE: workspace,
        GITHUB_WORKFLOW_REF: "orchard/server/.github/workflows/mcp.yml@refs/heads/main",
        GITHUB_OUTPUT: outputFile,
        GITHUB_STEP_SUMMARY: temp.path("summary"),
        RUNNER_TEMP: temp.dir,
        ...env,
        ...fillAll(Object.entries(step.env)),
      },
    });
    [code, log] = [done.code, log + done.stdout + done.stderr];
    for (const [, name, , value] of readFileSync(outputFile, "utf8").matchAll(/^(.+)<<(.+)\n([\s\S]*?)\n\2$/gm)) {
      values.set(`steps.${step.id}.outputs.${name}`, value);
    }
  }

  const outputs = fillAll(Object.entries(ACTION.outputs).map(([name, { value }]) => [name, value]));
  const upload = ACTION.runs.steps.find((step) => step.uses);
  const [, switchName] = /^\$\{\{ !cancelled\(\) && (\S+) == 'true' \}\}$/.exec(upload.if);
  const sarifFile = outputs["sarif-file"];
  return {
    code,
    log,
    outputs,
    summary: temp.read("summary"),
    sarif: existsSync(sarifFile) ? JSON.parse(readFileSync(sarifFile, "utf8")) : undefined,
    /** The file that the last step would send to code scanning. */
    uploaded: values.get(switchName) === "true" ? fill(upload.with.sarif_file) : undefined,
  };
}

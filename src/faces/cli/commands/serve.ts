import { kindOf } from "../../../base/files/paths.js";
import { usageProblem } from "../../../base/report/problem.js";
import { loadConfig } from "../../../services/config/config.js";
import { type HostNeeds, joinedSurface } from "../../agent/live/surface.js";
import { serveAgent } from "../../agent/run.js";
import { readSettings } from "../../agent/settings.js";
import { type Context, EXIT, type Exit } from "../context.js";

export async function serveCommand(
  context: Context<HostNeeds & { confine?: boolean; project?: string }>,
): Promise<Exit> {
  const { flags, messages, redactor, signal, serverCommand } = context;
  if (serverCommand) {
    throw usageProblem(
      "serve takes no server's command line.",
      "The agent selects one. Name it in workbench.config.yaml.",
    );
  }
  if (flags.project !== undefined) {
    if (kindOf(flags.project) !== "folder") throw usageProblem(`--project ${flags.project} is not a folder.`);
    process.chdir(flags.project);
  }
  const config = flags.project === undefined ? context.config : await loadConfig();
  const settings = readSettings(process.env);
  settings.isConfined ||= flags.confine === true;
  const environment = { settings, config, messages, redactor };
  await serveAgent(joinedSurface(environment, flags), environment, signal);
  return EXIT.ok;
}

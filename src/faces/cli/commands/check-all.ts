import { usageProblem } from "../../../base/report/problem.js";
import { checkAllServers } from "../../../engines/check/all-servers.js";
import { readHostConfig } from "../../../services/config/hosts/all-servers.js";
import { FIELDS } from "../../../wire/target/fields.js";
import { firstGiven } from "../../terminal/flag-values.js";
import { type CheckFlags, checkCommand } from "../check-command.js";
import type { Context, Exit } from "../context.js";
import { fieldFlagsGiven } from "../remote-flags.js";
import { waysGiven } from "../target-flags.js";

type Flags = CheckFlags & { allowTools?: string[]; contract?: string; serverName?: string };

export async function allServersCommand(context: Context<Flags>): Promise<Exit> {
  const { flags, args, files, output } = context;
  const file = flags.serverConfig;
  if (file === undefined)
    throw usageProblem(
      "--all-servers needs --server-config FILE.",
      "It starts every server of that file, so read the file first.",
    );
  // One server's credential or permission must not reach the others.
  const forOneServer =
    waysGiven(context)[0] ??
    firstGiven({
      ...fieldFlagsGiven(flags, FIELDS),
      "a suite": args[0],
      "--allow-tools": flags.allowTools,
      "--contract": flags.contract,
      "--server-name": flags.serverName,
      "--transport": flags.transport,
      "--watch": flags.watch,
    });
  if (forOneServer)
    throw usageProblem(`--all-servers does not go with ${forOneServer}.`, "Check one server with --server NAME.");
  files.reads(file);
  const hostConfig = await readHostConfig({ file, cwd: process.cwd(), env: process.env });
  for (const warning of hostConfig.warnings) output.warn(warning);
  const { exit } = await checkCommand(
    "check",
    context,
    async () => ({}),
    undefined,
    (_, given, project) => checkAllServers(hostConfig, given, project),
  );
  return exit;
}

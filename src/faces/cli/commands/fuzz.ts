import { shellLine } from "../../../base/text/shell.js";
import { printable } from "../../../services/reporters/common/printable.js";
import { type CheckFlags, checkCommand } from "../check-command.js";
import type { Context, Exit } from "../context.js";
import { fixturesFrom, type HostFlags } from "../host-flags.js";
import { requireTarget, serverNameOf } from "../target-flags.js";

type FuzzFlags = CheckFlags & HostFlags & { save?: string };

export async function fuzzCommand(context: Context<FuzzFlags>): Promise<Exit> {
  const { flags, output, messages } = context;
  const { save } = flags;
  let savedWith: string[] | undefined;
  const { report, exit } = await checkCommand("fuzz", context, async () => ({
    target: await requireTarget(context),
    fixtures: fixturesFrom(flags),
    logLevel: flags.logLevel,
    serverWords: namedServer({ ...flags, server: serverNameOf(context) }),
    onSaved(notes) {
      savedWith = notes;
    },
  }));
  if (output.isJson) return exit;
  output.remark(output.errorStyle.dim(messages.fuzz.replay(report.seed ?? "")));
  if (save === undefined) return exit;
  for (const note of savedWith ?? []) output.warn(note, "note");
  const saved = `${messages.common.wrote(save)}. ${messages.suite.runIt(shellLine(["mcp-workbench", "run", save]))}`;
  output.remark(printable(savedWith ? saved : messages.fuzz.nothingToSave(save)));
  return exit;
}

/** A server that has a name keeps it in a printed `call`, unless other flags change it. */
function namedServer(flags: FuzzFlags): string[] | undefined {
  const { server, serverConfig, env, cwd, header, transport, minimalEnv } = flags;
  if (server === undefined || env || cwd || header || transport || minimalEnv) return undefined;
  return ["--server", server, ...(serverConfig === undefined ? [] : ["--server-config", serverConfig])];
}

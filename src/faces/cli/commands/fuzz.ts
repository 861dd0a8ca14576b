import { shellLine } from "../../../base/text/escape.js";
import { fuzzServer } from "../../../engines/fuzz/fuzz.js";
import type { FuzzOptions } from "../../../engines/fuzz/options.js";
import { printable } from "../../../services/reporters/common/printable.js";
import { withConnectionOptions } from "../connection-flags.js";
import type { Context, Exit } from "../context.js";
import { fixturesFrom } from "../host-flags.js";
import { pluginsFor } from "../load-plugins.js";
import { type ReportFlags, Reporting } from "../reporting.js";
import { requireTarget } from "../target-flags.js";
import type { ExploreFlags } from "../with-connection.js";

interface FuzzFlags
  extends ExploreFlags,
    ReportFlags,
    Pick<FuzzOptions, "allowTools" | "seed" | "calls" | "save" | "overwrite"> {
  timeBudget?: number;
  arg?: string[];
}

export async function fuzzCommand(context: Context<FuzzFlags>): Promise<Exit> {
  const { flags, config, output, messages } = context;
  const { allowTools, seed, calls, save, overwrite, protocolVersion, logLevel, strict } = flags;
  const reporting = new Reporting(context, await pluginsFor(context, flags.plugin));
  const target = await requireTarget(context);
  if (save !== undefined) context.files.claim(save, { overwrite });
  const fixtures = fixturesFrom(flags);
  let savedWith: string[] | undefined;
  const report = await withConnectionOptions(context, (common) =>
    fuzzServer(target, {
      ...common,
      ...{ allowTools, seed, calls, save, overwrite, protocolVersion, logLevel, strict, fixtures },
      timeBudgetMs: flags.timeBudget,
      toolArguments: config.toolArguments,
      fixedPairs: flags.arg,
      serverWords: namedServer(flags),
      onEvent: reporting.onEvent,
      onSaved(notes) {
        savedWith = notes;
      },
    }),
  );
  const exit = await reporting.finish(report);
  if (output.isJson) return exit;
  output.remark(output.errorStyle.dim(messages.fuzz.replay(report.seed ?? "")));
  if (save === undefined) return exit;
  for (const note of savedWith ?? []) output.warn(note, "note");
  const saved = `${messages.common.wrote(save)}. ${messages.suite.runIt(shellLine(["mcp-workbench", "run", save]))}`;
  output.remark(printable(savedWith ? saved : messages.fuzz.nothingToSave(save)));
  return exit;
}

/** A server that has a name keeps it in a printed `call`, unless other flags change it. */
function namedServer({
  server,
  serverConfig,
  env,
  cwd,
  header,
  transport,
  minimalEnv,
}: FuzzFlags): string[] | undefined {
  if (server === undefined || env || cwd || header || transport || minimalEnv) return undefined;
  return ["--server", server, ...(serverConfig === undefined ? [] : ["--server-config", serverConfig])];
}

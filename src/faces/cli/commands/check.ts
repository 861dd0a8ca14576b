import type { Report } from "../../../base/report/report.js";
import type { Target } from "../../../wire/target/target.js";
import { type CheckFlags, checkCommand } from "../check-command.js";
import type { Context, Exit } from "../context.js";
import { pluginsFor } from "../load-plugins.js";
import { Reporting } from "../reporting.js";
import { plainNameOf, requireTarget, serverNameOf } from "../target-flags.js";
import { suiteInput } from "./run.js";

type Flags = CheckFlags & {
  allServers?: boolean;
  serverName?: string;
  updateSnapshots?: boolean;
  watch?: boolean;
  watchPath?: string[];
};

export async function wholeCheckCommand(context: Context<Flags>): Promise<Exit> {
  const { flags, args, config } = context;
  if (flags.allServers) return (await import("./check-all.js")).allServersCommand(context);
  const plugins = await pluginsFor(context, flags.plugin);
  const paths = args.length > 0 ? args : (config.suites ?? []);
  context.files.reads(...paths);
  const name = plainNameOf(context);
  const once = (
    changed?: { flags: Flags },
    onTarget?: (target: Target) => void,
  ): Promise<{ exit: Exit; report: Report }> =>
    checkCommand(
      "check",
      context,
      async (_, { showsFrames: frames }) => {
        const target = await requireTarget(context);
        onTarget?.(target);
        return {
          target,
          paths,
          suiteInput: {
            ...(await suiteInput(context, plugins, onTarget)),
            frames,
            updateSnapshots: changed?.flags.updateSnapshots,
          },
          serverName: flags.serverName ?? serverNameOf(context),
          serverWords: name === undefined ? undefined : name === config.server ? [] : ["--server", name],
        };
      },
      plugins,
    );
  if (!flags.watch) return (await once()).exit;
  const outputs = [...new Reporting(context, plugins).files, flags.traceFile ?? []].flat();
  return (await import("./watch.js")).watchCommand(context, { paths, outputs }, once);
}

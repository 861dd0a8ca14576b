import type { Report } from "../../../base/report/report.js";
import type { SuiteInput } from "../../../engines/check/run/suite.js";
import type { RunOptions } from "../../../engines/suite/run/options.js";
import type { Plugins } from "../../../services/config/plugins.js";
import type { Target } from "../../../wire/target/target.js";
import { type CheckFlags, checkCommand } from "../check-command.js";
import type { Context, Exit } from "../context.js";
import { pluginsFor } from "../load-plugins.js";
import { Reporting } from "../reporting.js";
import { adjustTarget, serverNamed, targetFrom } from "../target-flags.js";

export interface RunFlags extends CheckFlags, Pick<RunOptions, "ids" | "updateSnapshots" | "snapshotsDir" | "shard"> {
  id?: string[];
  watch?: boolean;
  watchPath?: string[];
}

export async function runCommand(given: Context<RunFlags>): Promise<Exit> {
  const { id, ids = [] } = given.flags;
  const context = id ? { ...given, flags: { ...given.flags, ids: [...ids, ...id] } } : given;
  const plugins = await pluginsFor(context, context.flags.plugin);
  const once: RunOnce = (changed, onTarget) => {
    const input = async (_: Plugins, { showsFrames: frames }: Reporting): Promise<SuiteInput> => ({
      ...(await suiteInput(context, plugins, onTarget)),
      paths: suitePaths(context),
      frames,
    });
    return checkCommand("suite", { ...context, ...changed }, input, plugins);
  };
  if (!context.flags.watch) return (await once({})).exit;
  const outputs = [...new Reporting(context, plugins).files, context.flags.traceFile ?? []].flat();
  return (await import("./watch.js")).watchCommand(context, { paths: suitePaths(context), outputs }, once);
}

/** One run, with parts of the context replaced. `onTarget` sees each server before it starts. */
type RunOnce = (
  changed: Partial<Context<RunFlags>>,
  onTarget?: (target: Target) => void,
) => Promise<{ exit: Exit; report: Report }>;

export function suitePaths({ args, config }: Context): string[] {
  return args.length > 0 ? args : (config.suites ?? ["."]);
}

/** What the flags and the plugins say of the suites' servers and assertions. */
export async function suiteInput(
  context: Context<CheckFlags>,
  { assertions }: Plugins,
  onTarget?: (target: Target) => void,
): Promise<SuiteInput> {
  return {
    assertions,
    target: await targetFrom(context),
    findServer: (name) => serverNamed(name, context),
    adjustTarget(each) {
      const adjusted = adjustTarget(each, context);
      onTarget?.(adjusted);
      return adjusted;
    },
  };
}

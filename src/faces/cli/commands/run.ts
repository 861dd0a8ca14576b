import type { Report } from "../../../base/report/report.js";
import type { RunOptions } from "../../../engines/suite/run/options.js";
import { runSuites } from "../../../engines/suite/run/run-suites.js";
import type { ProtocolChoice } from "../../../services/client/negotiate.js";
import type { Plugins } from "../../../services/config/plugins.js";
import type { Target } from "../../../wire/target/target.js";
import { type ConnectionFlags, withConnectionOptions } from "../connection-flags.js";
import type { Context, Exit } from "../context.js";
import { pluginsFor } from "../load-plugins.js";
import { type ReportFlags, Reporting } from "../reporting.js";
import { readSuites, type SuiteFlags } from "../suite-flags.js";
import type { ServerFlags } from "../target-flags.js";

type SameAsOptions = "bail" | "updateSnapshots" | "concurrency" | "workers" | "shard" | "coverage" | "minCoverage";

export interface RunFlags
  extends ServerFlags,
    Omit<ConnectionFlags, "protocolVersion">,
    ReportFlags,
    SuiteFlags,
    Pick<RunOptions, SameAsOptions> {
  protocolVersion?: ProtocolChoice[];
  id?: string[];
  watch?: boolean;
  watchPath?: string[];
}

export async function runCommand(given: Context<RunFlags>): Promise<Exit> {
  const { id, ids = [] } = given.flags;
  const context = id ? { ...given, flags: { ...given.flags, ids: [...ids, ...id] } } : given;
  const plugins = await pluginsFor(context, context.flags.plugin);
  const once: RunOnce = (changed, onTarget) => runOnce({ ...context, ...changed }, plugins, onTarget);
  if (!context.flags.watch) return (await once({})).exit;
  const outputs = [...new Reporting(context, plugins).files, context.flags.traceFile ?? []].flat();
  return (await import("./watch.js")).watchCommand(context, { paths: suitePaths(context), outputs }, once);
}

/** One run, with parts of the context replaced. `onTarget` sees each server before it starts. */
export type RunOnce = (
  changed: Partial<Context<RunFlags>>,
  onTarget?: (target: Target) => void,
) => Promise<{ exit: Exit; report: Report }>;

export function suitePaths({ args, config }: Context): string[] {
  return args.length > 0 ? args : (config.suites ?? ["."]);
}

async function runOnce(
  context: Context<RunFlags>,
  plugins: Plugins,
  onTarget?: (target: Target) => void,
): ReturnType<RunOnce> {
  const { flags } = context;
  const reporting = new Reporting(context, plugins);
  const { suites, options } = await readSuites(context, suitePaths(context), plugins, onTarget);
  const { bail, updateSnapshots, concurrency, workers, shard, coverage, minCoverage, strict } = flags;
  const report = await withConnectionOptions(context, (common) =>
    runSuites(suites, {
      ...common,
      ...options,
      ...{ bail, updateSnapshots, concurrency, workers, shard, coverage, strict },
      // 0 lifts the minimum of the config file, and is no reason to measure.
      minCoverage: minCoverage || undefined,
      protocolVersions: flags.protocolVersion,
      frames: reporting.showsFrames,
      onEvent: reporting.onEvent,
    }),
  );
  return { report, exit: await reporting.finish(report, suites.length === 1 ? suites[0]?.file : undefined) };
}

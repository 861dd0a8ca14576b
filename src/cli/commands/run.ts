import type { ProtocolChoice } from "../../client/negotiate.js";
import type { Plugins } from "../../config/plugins.js";
import { entriesOf, type JsonObject, jsonType } from "../../json/value.js";
import type { Report } from "../../report/report.js";
import { buildArguments } from "../../schema/arguments.js";
import { parseAssignment } from "../../schema/assignment.js";
import { findSuites } from "../../suite/find.js";
import { forAll, loadSuite } from "../../suite/load.js";
import type { RunOptions } from "../../suite/run/options.js";
import { runSuites } from "../../suite/run/run-suites.js";
import { checkVariables } from "../../suite/run/select.js";
import type { Target } from "../../trace/target.js";
import { type ConnectionFlags, withConnectionOptions } from "../connection-flags.js";
import type { Context, Exit } from "../context.js";
import { pluginsFor } from "../load-plugins.js";
import { type ReportFlags, Reporting } from "../reporting.js";
import { adjustTarget, type ServerFlags, serverNamed, targetFrom } from "../target-flags.js";

type SameAsOptions =
  | "tags"
  | "ids"
  | "bail"
  | "updateSnapshots"
  | "snapshotsDir"
  | "concurrency"
  | "workers"
  | "shard"
  | "coverage"
  | "minCoverage";

export interface RunFlags
  extends ServerFlags,
    Omit<ConnectionFlags, "protocolVersion">,
    ReportFlags,
    Pick<RunOptions, SameAsOptions> {
  protocolVersion?: ProtocolChoice[];
  id?: string[];
  var?: string[];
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
  const { flags, redactor } = context;
  const reporting = new Reporting(context, plugins);
  const target = await targetFrom(context);
  const files = await findSuites(suitePaths(context));
  const reading = { assertions: plugins.assertions, hasOwnServer: target !== undefined, redactor };
  const suites = forAll(files, (file) => loadSuite(file, reading));
  checkVariables(
    suites,
    (flags.var ?? []).map((word) => parseAssignment(word).key),
  );
  const { tags, ids, bail, updateSnapshots, snapshotsDir, concurrency, workers, shard, coverage, minCoverage, strict } =
    flags;
  const report = await withConnectionOptions(context, (common) =>
    runSuites(suites, {
      ...common,
      ...{ tags, ids, bail, updateSnapshots, snapshotsDir, concurrency, workers, shard, coverage, minCoverage, strict },
      target,
      adjustTarget(each) {
        const adjusted = adjustTarget(each, context);
        onTarget?.(adjusted);
        return adjusted;
      },
      findServer: (name) => serverNamed(name, context),
      protocolVersions: flags.protocolVersion,
      vars: (written) => variablesFrom(flags.var ?? [], written),
      frames: reporting.showsFrames,
      onEvent: reporting.onEvent,
    }),
  );
  return { report, exit: await reporting.finish(report, files.length === 1 ? files[0] : undefined) };
}

/** A value takes the type of the one that it replaces, and is text otherwise. `name:=JSON` gives any type. */
function variablesFrom(words: string[], written: JsonObject): JsonObject {
  const typed = entriesOf(written).filter(([, value]) => value !== null);
  const schema = {
    type: "object",
    properties: Object.fromEntries(typed.map(([name, value]) => [name, { type: jsonType(value) }])),
  };
  return words.reduce((vars, word) => buildArguments([word], schema, vars).arguments, written);
}

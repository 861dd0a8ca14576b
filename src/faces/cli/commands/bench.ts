import { setFlagsFromString } from "node:v8";
import { usageProblem } from "../../../base/report/problem.js";
import type { Report } from "../../../base/report/report.js";
import { benchSuite, benchTool } from "../../../engines/load/bench.js";
import type { Bound, LoadOptions } from "../../../engines/load/options.js";
import type { Plugins } from "../../../services/config/plugins.js";
import { withConnectionOptions } from "../connection-flags.js";
import type { Context, Exit } from "../context.js";
import { givenArguments } from "../given-arguments.js";
import { fixturesFrom } from "../host-flags.js";
import { pluginsFor } from "../load-plugins.js";
import { type ReportFlags, Reporting } from "../reporting.js";
import type { SuiteFlags } from "../suite-flags.js";
import { requireTarget } from "../target-flags.js";
import type { ExploreFlags } from "../with-connection.js";

interface BenchFlags
  extends ExploreFlags,
    ReportFlags,
    SuiteFlags,
    Pick<LoadOptions, "concurrency" | "rate" | "calls" | "compare"> {
  tool?: string;
  arguments?: string;
  force?: boolean;
  suite?: string;
  duration?: number;
  warmup?: Bound;
  maxP50?: number;
  maxP90?: number;
  maxP99?: number;
  maxLatency?: number;
  maxStartup?: number;
  minThroughput?: number;
  maxErrors?: number;
  maxRegression?: number;
}

type BenchContext = Context<BenchFlags>;

const ONLY_WITH = {
  tool: {
    arguments: "--arguments",
    force: "--force",
    root: "--root",
    sampling: "--sampling",
    elicit: "--elicit",
    logLevel: "--log-level",
  },
  suite: { tags: "--tags", ids: "--ids", var: "--var" },
};

export async function benchCommand(context: BenchContext): Promise<Exit> {
  const { flags } = context;
  checkWorkload(context);
  const plugins = await pluginsFor(context, flags.plugin);
  const reporting = new Reporting(context, plugins);
  const options = { ...loadOptionsFrom(flags), onEvent: reporting.onEvent };
  // V8 may decide that the objects of a call live long. Its collector then pauses us for milliseconds, which would
  // be taken for the server's latency.
  setFlagsFromString("--no-allocation-site-pretenuring");
  const report = await (flags.suite === undefined ? ofTool(context, options) : ofSuite(context, options, plugins));
  return reporting.finish(report, flags.suite);
}

function checkWorkload({ flags, args: [word] }: BenchContext): void {
  if (flags.tool !== undefined && flags.suite !== undefined) throw usageProblem("Give --tool or --suite, not both.");
  if (flags.tool === undefined && flags.suite === undefined) {
    const guess = word && !word.includes("=") && `--${/\.(?:ya?ml|json)$/.test(word) ? "suite" : "tool"} ${word}`;
    const help = guess ? `Did you mean ${guess}?` : "Name a tool with --tool NAME, or a suite with --suite FILE.";
    throw usageProblem("There is nothing to measure.", help);
  }
  const other = flags.suite === undefined ? "suite" : "tool";
  const stray = Object.entries(ONLY_WITH[other]).find(([key]) => flags[key as keyof BenchFlags] !== undefined);
  if (stray) throw usageProblem(`${stray[1]} goes only with --${other}.`);
  if (other === "tool" && word !== undefined)
    throw usageProblem(`With --suite there is no place for "${word}".`, "Set a variable with --var name=value.");
}

function loadOptionsFrom(flags: BenchFlags): LoadOptions {
  const { concurrency, rate, calls, compare, strict } = flags;
  return {
    ...{ concurrency, rate, calls, compare, strict },
    durationMs: flags.duration,
    warmUp: flags.warmup,
    thresholds: {
      throughput: flags.minThroughput,
      p50Ms: flags.maxP50,
      p90Ms: flags.maxP90,
      p99Ms: flags.maxP99,
      maxMs: flags.maxLatency,
      startupMs: flags.maxStartup,
      errorPercent: flags.maxErrors,
      regressionPercent: flags.maxRegression,
    },
  };
}

async function ofTool(context: BenchContext, options: LoadOptions): Promise<Report> {
  const { flags, output } = context;
  const { tool: name = "", force, protocolVersion, logLevel } = flags;
  const given = await givenArguments(context.args, context);
  const tool = { name, ...given, force, onWarning: (message: string) => output.warn(message) };
  const [target, fixtures] = [await requireTarget(context), fixturesFrom(flags)];
  return withConnectionOptions(context, (common) =>
    benchTool(target, tool, { ...common, ...options, protocolVersion, logLevel, fixtures }),
  );
}

async function ofSuite(context: BenchContext, options: LoadOptions, plugins: Plugins): Promise<Report> {
  const { suite: file = "", protocolVersion } = context.flags;
  const { readSuites } = await import("../suite-flags.js");
  const { suites, options: fromFlags } = await readSuites(context, [file], plugins);
  const [suite, second] = suites;
  if (!suite || second) throw usageProblem(`${file} holds ${suites.length} suites, and --suite takes one.`);
  const protocolVersions = protocolVersion && [protocolVersion];
  return withConnectionOptions(context, (common) =>
    benchSuite(suite, { ...common, ...fromFlags, ...options, protocolVersions }),
  );
}

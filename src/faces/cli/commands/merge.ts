import { usageProblem } from "../../../base/report/problem.js";
import { masked } from "../../../base/secrets/boundary.js";
import { mergeShards, readShard } from "../../../engines/suite/merge.js";
import type { Context, Exit } from "../context.js";
import { pluginsFor } from "../load-plugins.js";
import { type ReportFlags, Reporting } from "../reporting.js";

export async function mergeCommand(context: Context<ReportFlags & { minCoverage?: number }>): Promise<Exit> {
  const reporting = new Reporting(context, await pluginsFor(context, context.flags.plugin));
  const merged = mergeShards(context.args.map(readShard));
  const minCoverage = context.flags.minCoverage ?? merged.minCoverage;
  if (minCoverage !== undefined && !merged.coverage) {
    throw usageProblem("There is a minimum coverage, but the shards measured none.", "Run each shard with --coverage.");
  }
  return reporting.finish(masked({ ...merged, minCoverage }, context.redactor));
}

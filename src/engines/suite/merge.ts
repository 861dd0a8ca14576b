import { jsonEqual } from "../../base/json/equal.js";
import { isObject, type Json, valueAt } from "../../base/json/value.js";
import { mergeCoverage } from "../../base/report/coverage.js";
import { mergeFindings } from "../../base/report/finding.js";
import { isReport } from "../../base/report/is-report.js";
import { usageProblem } from "../../base/report/problem.js";
import { buildReport, type Report, type Shard } from "../../base/report/report.js";
import { badReport, readReportJson } from "../../services/reporters/read-report.js";

export interface ShardFile {
  file: string;
  report: Report & { shard: Shard };
}

/** Reads the JSON report of one shard. */
export function readShard(file: string): ShardFile {
  const howToWrite = "Write one with run --shard i/n --json.";
  const value = readReportJson(file, howToWrite);
  if (!isObject(valueAt(value, "shard"))) throw badReport(file, "is not the report of a shard", howToWrite);
  if (!isWhole(value)) throw badReport(file, "is damaged: it lacks parts that every report has");
  return { file, report: value as unknown as ShardFile["report"] };
}

function isWhole(report: Json): boolean {
  const isNumber = (key: string): boolean => typeof valueAt(report, "shard", key) === "number";
  return isReport(report) && Array.isArray(valueAt(report, "shard", "plan")) && isNumber("index") && isNumber("total");
}

/** The Report that the run would have given unsplit. Every shard must be there, once. */
export function mergeShards(shards: readonly ShardFile[]): Report {
  const plan = checkComplete(shards);
  const reports = shards.map(({ report }) => report).sort((a, b) => a.shard.index - b.shard.index);
  const order = new Map(plan.map((name, position) => [name, position]));
  const inPlanOrder = <T>(items: T[], nameOf: (item: T) => string): T[] =>
    items.sort((a, b) => (order.get(nameOf(a)) ?? 0) - (order.get(nameOf(b)) ?? 0));
  const isMeasured = reports.some(({ coverage }) => coverage);
  return buildReport({
    kind: "suite",
    // The shards ran side by side.
    durationMs: Math.max(...reports.map(({ durationMs }) => durationMs)),
    snapshotsUpdated: reports.reduce((sum, { snapshotsUpdated }) => sum + snapshotsUpdated, 0),
    suites: inPlanOrder(
      reports.flatMap(({ suites }) => suites),
      ({ name }) => name,
    ),
    tests: inPlanOrder(
      reports.flatMap(({ tests }) => tests),
      ({ suite }) => suite,
    ),
    findings: mergeFindings(reports.flatMap(({ findings }) => findings)),
    coverage: isMeasured ? mergeCoverage(reports.flatMap(({ coverage }) => coverage ?? [])) : undefined,
    minCoverage: reports.find(({ minCoverage }) => minCoverage !== undefined)?.minCoverage,
    strict: reports.some(({ strict }) => strict) || undefined,
    interrupted: reports.some(({ interrupted }) => interrupted) || undefined,
  });
}

function checkComplete(shards: readonly ShardFile[]): string[] {
  const [first] = shards;
  if (!first) throw usageProblem("There is nothing to merge.");
  const { total, plan, filters = {} } = first.report.shard;
  const files = new Map<number, string>();
  for (const { file, report } of shards) {
    const { shard } = report;
    if (shard.total !== total || !jsonEqual(shard.plan.toSorted(), plan.toSorted())) {
      throw usageProblem(
        `${first.file} and ${file} are not parts of one run.`,
        "Give every shard the same files and the same total.",
      );
    }
    if (!jsonEqual(shard.filters ?? {}, filters)) {
      throw usageProblem(
        `${first.file} and ${file} were run with different filters.`,
        "Give every shard the same --ids and --tags.",
      );
    }
    const twin = files.get(shard.index);
    if (twin !== undefined)
      throw usageProblem(`Shard ${shard.index}/${total} is repeated: it is in ${twin} and in ${file}.`);
    files.set(shard.index, file);
  }
  const missing = Array.from({ length: total }, (_, index) => index + 1).filter((index) => !files.has(index));
  if (missing.length === 0) return plan;
  const names = missing.map((index) => `${index}/${total}`).join(", ");
  throw usageProblem(missing.length === 1 ? `Shard ${names} is missing.` : `Shards ${names} are missing.`);
}

import { type JsonObject, objectAt, valueAt } from "../../base/json/value.js";
import { type EarlierLoad, formatCount, type LoadSetting, METRIC_KEYS } from "../../base/report/load.js";
import { badReport, readReportJson } from "../../services/reporters/read-report.js";

export interface PreviousRun {
  figures: EarlierLoad;
  setting: LoadSetting;
  arguments?: JsonObject;
}

const HOW_TO_WRITE = "Write one with bench --reporter json=FILE.";

/** Reads the JSON report of an earlier run. */
export function readPreviousRun(file: string): PreviousRun {
  const report = readReportJson(file, HOW_TO_WRITE);
  const load = objectAt(report, "load");
  if (!load) throw badReport(file, "holds no measurements of bench", HOW_TO_WRITE);
  if (valueAt(report, "interrupted")) throw badReport(file, "is of a run that was interrupted", HOW_TO_WRITE);
  if (load.throughput === 0) throw badReport(file, "is of a run in which no call succeeded", HOW_TO_WRITE);
  const damaged = (key: string): never => {
    throw badReport(file, `is damaged: "load.${key}" is missing or wrong`, HOW_TO_WRITE);
  };
  const positive = (key: string): number => {
    const value = load[key];
    return typeof value === "number" && value > 0 ? value : damaged(key);
  };
  const figures = Object.fromEntries(["calls", ...METRIC_KEYS].map((key) => [key, positive(key)]));
  return {
    figures: { file, ...figures } as EarlierLoad,
    setting: {
      workload: typeof load.workload === "string" ? load.workload : damaged("workload"),
      concurrency: positive("concurrency"),
      connections: load.connections === undefined ? undefined : positive("connections"),
      rate: load.rate === undefined ? undefined : positive("rate"),
    },
    arguments: objectAt(load, "arguments"),
  };
}

/** Why the two runs measure different things, if they do. */
export function whyNotComparable({ figures, setting: before }: PreviousRun, now: LoadSetting): string | undefined {
  const isSame = (["workload", "concurrency", "rate", "connections"] as const).every((key) => before[key] === now[key]);
  return isSame ? undefined : `${figures.file} measured ${describe(before)}, and this run ${describe(now)}.`;
}

function describe({ workload, concurrency, rate, connections }: LoadSetting): string {
  const pace = rate === undefined ? "" : `${formatCount(rate)} calls a second and `;
  return `${workload} at ${pace}a concurrency of ${concurrency}${connections ? ` on ${connections} connections` : ""}`;
}

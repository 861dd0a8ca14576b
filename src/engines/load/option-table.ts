import { COMMON_OPTIONS, type OptionTable, RULE_OPTIONS } from "../../services/config/options.js";
import { SUITE_OPTIONS } from "../suite/option-table.js";

const { tags, ids, varPairs, snapshotsDir } = SUITE_OPTIONS;

export const LOAD_OPTIONS = {
  tool: { flag: "--tool <name>", kind: "text", help: "benchTool" },
  force: { flag: "--force", kind: "switch", help: "force" },
  suite: { flag: "--suite <file>", kind: "text", help: "benchSuite" },
  ...{ tags, ids, varPairs, snapshotsDir },
  concurrency: { flag: "--concurrency <n>", kind: "count", help: "benchConcurrency" },
  connections: { flag: "--connections <n>", kind: "count", help: "benchConnections" },
  rate: { flag: "--rate <n>", kind: "amount", help: "benchRate" },
  durationMs: { flag: "--duration <time>", kind: "duration", help: "benchDuration" },
  calls: { flag: "--calls <n>", kind: "count", help: "benchCalls" },
  warmUp: { flag: "--warmup <time or n>", kind: "callsOrDuration", help: "benchWarmUp" },
  compare: { flag: "--compare <file>", kind: "text", help: "benchCompare" },
  p50Ms: { flag: "--max-p50 <ms>", kind: "latency", help: "maxP50" },
  p90Ms: { flag: "--max-p90 <ms>", kind: "latency", help: "maxP90" },
  p99Ms: { flag: "--max-p99 <ms>", kind: "latency", help: "maxP99" },
  maxMs: { flag: "--max-latency <ms>", kind: "latency", help: "maxLatency" },
  startupMs: { flag: "--max-startup <ms>", kind: "latency", help: "maxStartup" },
  throughput: { flag: "--min-throughput <n>", kind: "amount", help: "minThroughput" },
  errorPercent: { flag: "--max-errors <percent>", kind: "percent", help: "maxErrors" },
  regressionPercent: { flag: "--max-regression <percent>", kind: "growth", help: "maxRegression" },
  ...RULE_OPTIONS,
  ...COMMON_OPTIONS,
} as const satisfies OptionTable;

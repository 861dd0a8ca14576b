import { InvalidArgumentError } from "commander";
import { LOG_LEVELS } from "../../../wire/protocol/messages.js";
import { choice, commaList, percent, positive, repeated } from "../../terminal/flag-values.js";
import { CONNECTION, HOST, own, REPORTS, replacing, SERVER } from "../options.js";
import type { CommandSpec } from "./spec.js";

const UNITS: Record<string, number> = { ms: 1, s: 1000, m: 60_000, h: 3_600_000 };

function millisecondsIn(text: string): number {
  const [, amount, unit = ""] = /^(\d+(?:\.\d+)?)(ms|s|m|h)$/.exec(text) ?? [];
  return Number(amount) * (UNITS[unit] ?? Number.NaN);
}

/** Other flags take milliseconds and other programs seconds, so a bare number is refused. */
function duration(text: string): number {
  if (millisecondsIn(text) > 0) return millisecondsIn(text);
  throw new InvalidArgumentError("It must be a time above 0 with its unit, as in 500ms, 30s or 5m.");
}

function callsOrDuration(text: string): { calls?: number; durationMs?: number } {
  if (/^\d+$/.test(text)) return { calls: Number(text) };
  if (millisecondsIn(text) >= 0) return { durationMs: millisecondsIn(text) };
  throw new InvalidArgumentError("It must be a number of calls, or a time with its unit, as in 2s.");
}

function amount(text: string): number {
  if (/^\d+(?:\.\d+)?$/.test(text) && Number(text) > 0) return Number(text);
  throw new InvalidArgumentError("It must be a number above 0.");
}

function latency(text: string): number {
  return /[a-z]$/.test(text) ? duration(text) : amount(text);
}

/** A time can get more than 100% worse. */
function growth(text: string): number {
  if (/^\d+(?:\.\d+)?%?$/.test(text)) return Number.parseFloat(text);
  throw new InvalidArgumentError("It must be a percentage.");
}

export const LOAD: CommandSpec[] = [
  {
    name: "bench",
    group: "check",
    arguments: "[key=value...]",
    options: [
      own(
        ["--tool <name>", "benchTool"],
        ["--arguments <json>", "arguments"],
        ["--force", "force"],
        ["--suite <file>", "benchSuite"],
        ["--tags <tags>", "tags", commaList()],
        ["--ids <ids>", "ids", commaList()],
        ["--var <name=value>", "var", repeated],
        ["--snapshots-dir <folder>", "snapshotsDir"],
        ["--concurrency <n>", "benchConcurrency", positive],
        ["--rate <n>", "benchRate", amount],
        ["--duration <time>", "benchDuration", duration],
        ["--calls <n>", "benchCalls", positive],
        ["--warmup <time or n>", "benchWarmUp", callsOrDuration],
        ["--max-p50 <ms>", "maxP50", latency],
        ["--max-p90 <ms>", "maxP90", latency],
        ["--max-p99 <ms>", "maxP99", latency],
        ["--max-latency <ms>", "maxLatency", latency],
        ["--max-startup <ms>", "maxStartup", latency],
        ["--min-throughput <n>", "minThroughput", amount],
        ["--max-errors <percent>", "maxErrors", percent],
        ["--compare <file>", "benchCompare"],
        ["--max-regression <percent>", "maxRegression", growth],
      ),
      replacing(REPORTS, ["-v, --verbose", "benchVerbose"]),
      SERVER,
      CONNECTION,
      replacing(HOST, ["--log-level <level>", "benchLogLevel", choice(LOG_LEVELS)]),
    ],
    examples: [
      "bench --tool get_weather city=Seoul --concurrency 8 -- mcp-workbench-demo",
      "bench --tool search q=mcp --rate 200 --duration 30s --max-p99 50 --url http://127.0.0.1:3000/mcp",
      "bench --suite suite.yaml --reporter json=before.json",
      "bench --suite suite.yaml --compare before.json --max-regression 20",
    ],
    load: async () => (await import("../commands/bench.js")).benchCommand,
  },
];

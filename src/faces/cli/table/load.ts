import { LOG_LEVELS } from "../../../wire/protocol/messages.js";
import { choice } from "../../terminal/flag-values.js";
import { checkOptions, HOST, replacing } from "../options.js";
import type { CommandSpec } from "./spec.js";

export const LOAD: CommandSpec[] = [
  {
    name: "bench",
    group: "check",
    arguments: "[key=value...]",
    options: [
      ...checkOptions("load", "benchVerbose", ["--arguments <json>", "arguments"]),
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

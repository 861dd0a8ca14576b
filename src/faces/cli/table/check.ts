import { PLAIN_HOST } from "../../../services/config/options.js";
import { LOG_LEVELS } from "../../../wire/protocol/messages.js";
import { choice, repeated } from "../../terminal/flag-values.js";
import { CONNECTION, checkOptions, FINDINGS, HOST, own, replacing, SERVER, specOf, without } from "../options.js";
import type { CommandSpec } from "./spec.js";

export const FRONT_DOOR: CommandSpec = {
  name: "check",
  group: "check",
  arguments: "[suites...]",
  options: checkOptions(
    "check",
    "checkVerbose",
    ["--all-servers", "allServers"],
    ["-w, --watch", "watch"],
    ["--watch-path <path>", "watchPath", repeated],
  ),
  examples: [
    "check -- node server.js",
    "check --allow-tools 'get_*' --contract contract.json tests --url http://127.0.0.1:3000/mcp",
    "check --all-servers --server-config .mcp.json",
    "check --baseline baseline.json --update-baseline -- node server.js",
  ],
  load: async () => (await import("../commands/check.js")).wholeCheckCommand,
};

export const CHECK: CommandSpec[] = [
  {
    name: "conformance",
    group: "check",
    options: checkOptions("conformance", "everyRule", ["--list-rules", "listRules"]),
    examples: [
      "conformance -- node server.js",
      "conformance --url http://127.0.0.1:3000/mcp --allow-tools 'get_*'",
      "conformance --from trace.ndjson",
    ],
    load: async () => (await import("../commands/conformance.js")).conformanceCommand,
  },
  {
    name: "lint",
    group: "check",
    arguments: "[snapshot]",
    options: checkOptions("lint", "lintVerbose", ["--list-rules", "lintRules"]),
    examples: ["lint -- node server.js", "lint contract.json --hosts claude,openai-strict --max-tokens 8000"],
    load: async () => (await import("../commands/lint.js")).lintCommand,
  },
  {
    name: "fuzz",
    group: "check",
    options: [...checkOptions("fuzz", "verbose"), without(HOST, PLAIN_HOST.flag)],
    examples: [
      "fuzz --allow-tools 'get_*,count_words' -- mcp-workbench-demo",
      "fuzz --allow-tools search --arg project=demo --save faults.yaml -- node server.js",
    ],
    load: async () => (await import("../commands/fuzz.js")).fuzzCommand,
  },
  {
    name: "app",
    group: "check",
    arguments: "<tool> [key=value...]",
    options: [...checkOptions("app", "verbose", ["--arguments <json>", "arguments"]), HOST],
    examples: [
      "app get_weather city=Seoul --screenshot view.png -- mcp-workbench-demo",
      "app show_chart --allow-tools 'get_*' --theme dark --width 390 -- node server.js",
    ],
    load: async () => (await import("../commands/app.js")).appCommand,
  },
  {
    name: "bench",
    group: "check",
    arguments: "[key=value...]",
    options: [
      ...checkOptions("load", "benchVerbose", ["--arguments <json>", "arguments"]),
      replacing(without(HOST, PLAIN_HOST.flag), ["--log-level <level>", "benchLogLevel", choice(LOG_LEVELS)]),
    ],
    examples: [
      "bench --tool get_weather city=Seoul --concurrency 8 -- mcp-workbench-demo",
      "bench --tool search q=mcp --rate 200 --duration 30s --max-p99 50 --url http://127.0.0.1:3000/mcp",
      "bench --suite suite.yaml --reporter json=before.json",
      "bench --suite suite.yaml --compare before.json --max-regression 20",
    ],
    load: async () => (await import("../commands/bench.js")).benchCommand,
  },
  {
    name: "snapshot",
    group: "contract",
    options: [own(["-o, --output <file>", "output"], specOf(PLAIN_HOST)), FINDINGS, SERVER, CONNECTION],
    examples: ["snapshot --output contract.json -- node server.js"],
    load: async () => (await import("../commands/snapshot.js")).snapshotCommand,
  },
  {
    name: "diff",
    group: "contract",
    arguments: "[old] [new]",
    options: checkOptions("diff", "verbose"),
    examples: ["diff old.json new.json", "diff contract.json -- node server.js", "diff contract.json --base main"],
    load: async () => (await import("../commands/diff.js")).diffCommand,
  },
];

import { commaList, positive, repeated } from "../../terminal/flag-values.js";
import { ALLOW_TOOLS, CONNECTION, HOST, type OptionSpec, own, REPORTS, replacing, SERVER } from "../options.js";
import type { CommandSpec } from "./spec.js";

const FUZZ_TIMES: OptionSpec[] = [
  ["--timeout <ms>", "fuzzTimeout", positive],
  ["--max-time <ms>", "fuzzMaxTime", positive],
  ["--startup-timeout <ms>", "fuzzStartupTimeout", positive],
];

export const CHECK: CommandSpec[] = [
  {
    name: "conformance",
    group: "check",
    options: [
      own(
        ["--from <trace>", "checkFrom"],
        ["--only <rules>", "onlyRules", commaList()],
        ["--ignore <rules>", "ignoreRules", commaList()],
        ["--list-rules", "listRules"],
        ALLOW_TOOLS,
        ["--allow-origin <origin>", "allowOrigin", repeated],
        ["--baseline <file>", "baseline"],
        ["--update-baseline", "updateBaseline"],
      ),
      replacing(REPORTS, ["-v, --verbose", "everyRule"]),
      SERVER,
      CONNECTION,
    ],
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
    options: [
      own(
        ["--hosts <hosts>", "hosts", commaList()],
        ["--server-name <name>", "serverName"],
        ["--max-tokens <n>", "maxTokens", positive],
        ["--only <rules>", "lintOnly", commaList()],
        ["--ignore <rules>", "lintIgnore", commaList()],
        ["--list-rules", "lintRules"],
      ),
      replacing(REPORTS, ["-v, --verbose", "lintVerbose"]),
      SERVER,
      CONNECTION,
    ],
    examples: ["lint -- node server.js", "lint contract.json --hosts claude,openai-strict --max-tokens 8000"],
    load: async () => (await import("../commands/lint.js")).lintCommand,
  },
  {
    name: "fuzz",
    group: "check",
    options: [
      own(
        ALLOW_TOOLS,
        ["--arg <key=value>", "fixedArgument", repeated],
        ["--seed <seed>", "seed"],
        ["--calls <n>", "fuzzCalls", positive],
        ["--time-budget <ms>", "timeBudget", positive],
        ["--save <file>", "save"],
        ["--overwrite", "overwrite"],
      ),
      REPORTS,
      SERVER,
      FUZZ_TIMES.reduce(replacing, CONNECTION),
      HOST,
    ],
    examples: [
      "fuzz --allow-tools 'get_*,count_words' -- mcp-workbench-demo",
      "fuzz --allow-tools search --arg project=demo --save faults.yaml -- node server.js",
    ],
    load: async () => (await import("../commands/fuzz.js")).fuzzCommand,
  },
];

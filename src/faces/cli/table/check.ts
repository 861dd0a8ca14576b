import { checkOptions, HOST } from "../options.js";
import type { CommandSpec } from "./spec.js";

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
    options: [...checkOptions("fuzz", "verbose"), HOST],
    examples: [
      "fuzz --allow-tools 'get_*,count_words' -- mcp-workbench-demo",
      "fuzz --allow-tools search --arg project=demo --save faults.yaml -- node server.js",
    ],
    load: async () => (await import("../commands/fuzz.js")).fuzzCommand,
  },
];

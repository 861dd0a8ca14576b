import { ALLOW_TOOLS, COMMON_OPTIONS } from "../../../services/config/options.js";
import { choice, commaList, percent, positive, repeated } from "../../terminal/flag-values.js";
import { CONNECTION, checkOptions, own, PLUGIN, REPORTS, replacing, SERVER, specOf } from "../options.js";
import type { CommandSpec } from "./spec.js";

const categories = commaList(choice(["tools", "resources", "prompts"]));

export const TEST: CommandSpec[] = [
  {
    name: "run",
    group: "test",
    arguments: "[paths...]",
    options: checkOptions(
      "suite",
      "verbose",
      ["--id <id>", "id", repeated],
      ["-w, --watch", "watch"],
      ["--watch-path <path>", "watchPath", repeated],
    ),
    examples: ["run suite.yaml", "run tests --watch", "run tests --junit report.xml --url http://127.0.0.1:3000/mcp"],
    load: async () => (await import("../commands/run.js")).runCommand,
  },
  {
    name: "generate",
    group: "test",
    options: [
      own(
        ["-o, --output <file>", "output"],
        ["--stdout", "stdout"],
        ["--from <trace>", "generateFrom"],
        ["--overwrite", "overwrite"],
        ["--include <kinds>", "include", categories],
        ["--exclude <kinds>", "exclude", categories],
        ["--depth <depth>", "depth", choice(["shallow", "deep"])],
        ["--allow-side-effects", "allowSideEffects"],
        specOf(ALLOW_TOOLS),
      ),
      SERVER,
      replacing(CONNECTION, ["--timeout <ms>", "generateTimeout", positive]),
    ],
    examples: ["generate -o suite.yaml -- node server.js", "generate -o suite.yaml --from trace.ndjson"],
    load: async () => (await import("../commands/generate.js")).generateCommand,
  },
  {
    name: "init",
    group: "test",
    arguments: "[file]",
    options: [
      own(
        ["-o, --output <file>", "output"],
        ["--overwrite", "overwrite"],
        ["--project", "initProject"],
        specOf(ALLOW_TOOLS),
        specOf(COMMON_OPTIONS.startupTimeoutMs),
      ),
      SERVER,
    ],
    examples: ["init", "init suite.yaml -- node server.js", "init --project -- node server.js"],
    load: async () => (await import("../commands/generate.js")).initCommand,
  },
  {
    name: "validate",
    group: "test",
    arguments: "[paths...]",
    options: [own(["--schema", "schema"], ["--config-schema", "configSchema"], PLUGIN)],
    examples: ["validate tests", "validate --schema > suite.schema.json"],
    load: async () => (await import("../commands/validate.js")).validateCommand,
  },
  {
    name: "merge",
    group: "test",
    arguments: "<reports...>",
    options: [own(["--min-coverage <percent>", "minCoverage", percent]), REPORTS],
    examples: ["merge shard-*.json --junit report.xml"],
    load: async () => (await import("../commands/merge.js")).mergeCommand,
  },
];

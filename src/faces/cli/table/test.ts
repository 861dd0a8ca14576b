import { PROTOCOL_CHOICES } from "../../../wire/protocol/revisions.js";
import { choice, commaList, percent, positive, repeated, shard } from "../../terminal/flag-values.js";
import { ALLOW_TOOLS, CONNECTION, own, PLUGIN, REPORTS, replacing, SERVER } from "../options.js";
import type { CommandSpec } from "./spec.js";

const categories = commaList(choice(["tools", "resources", "prompts"]));

export const TEST: CommandSpec[] = [
  {
    name: "run",
    group: "test",
    arguments: "[paths...]",
    options: [
      own(
        ["--tags <tags>", "tags", commaList()],
        ["--ids <ids>", "ids", commaList()],
        ["--id <id>", "id", repeated],
        ["--var <name=value>", "var", repeated],
        ["--bail", "bail"],
        ["-u, --update-snapshots", "updateSnapshots"],
        ["--snapshots-dir <folder>", "snapshotsDir"],
        ["--concurrency <n>", "concurrency", positive],
        ["--workers <n>", "workers", positive],
        ["--shard <i/n>", "shard", shard],
        ["-w, --watch", "watch"],
        ["--watch-path <path>", "watchPath", repeated],
        ["--coverage", "coverage"],
        ["--min-coverage <percent>", "minCoverage", percent],
      ),
      REPORTS,
      SERVER,
      replacing(CONNECTION, [
        "--protocol-version <revisions>",
        "protocolVersions",
        commaList(choice(PROTOCOL_CHOICES)),
      ]),
    ],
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
        ALLOW_TOOLS,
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
    options: [own(["-o, --output <file>", "output"], ["--overwrite", "overwrite"]), SERVER],
    examples: ["init", "init suite.yaml -- node server.js"],
    load: async () => (await import("../commands/generate.js")).initCommand,
  },
  {
    name: "validate",
    group: "test",
    arguments: "[paths...]",
    options: [own(["--schema", "schema"], PLUGIN)],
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

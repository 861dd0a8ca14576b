import { PROTOCOL_CHOICES } from "../protocol/revisions.js";
import { LEVELS } from "../report/finding.js";
import type { Messages } from "../text/messages.js";
import type { Handler } from "./context.js";
import { choice, commaList, percent, positive, repeated, shard } from "./flag-values.js";
import {
  ALLOW_TOOLS,
  CONNECTION,
  HOST,
  type OptionGroup,
  type OptionSpec,
  own,
  PLUGIN,
  REPORTS,
  replacing,
  SERVER,
} from "./options.js";

export interface CommandSpec {
  name: keyof Messages["commands"];
  group: keyof Messages["help"];
  arguments?: string;
  /** Besides the general ones. */
  options: OptionGroup[];
  examples: string[];
  /** A command loads only what it uses. */
  load(): Promise<Handler>;
}

const WITH_ARGUMENTS = own(["--arguments <json>", "arguments"], ["--force", "force"]);
const FUZZ_TIMES: OptionSpec[] = [
  ["--timeout <ms>", "fuzzTimeout", positive],
  ["--max-time <ms>", "fuzzMaxTime", positive],
  ["--startup-timeout <ms>", "fuzzStartupTimeout", positive],
];
const categories = commaList(choice(["tools", "resources", "prompts"]));

export const COMMANDS: CommandSpec[] = [
  {
    name: "inspect",
    group: "explore",
    options: [SERVER, CONNECTION, HOST],
    examples: ["inspect -- node server.js", "inspect --url http://127.0.0.1:3000/mcp", "inspect --server github"],
    load: async () => (await import("./commands/inspect.js")).inspectCommand,
  },
  {
    name: "call",
    group: "explore",
    arguments: "<tool> [key=value...]",
    options: [WITH_ARGUMENTS, SERVER, CONNECTION, HOST],
    examples: [
      "call get_weather city=Seoul -- mcp-workbench-demo",
      `call get_weather '{"city":"Seoul"}' -- mcp-workbench-demo`,
    ],
    load: async () => (await import("./commands/invoke.js")).callCommand,
  },
  {
    name: "read",
    group: "explore",
    arguments: "<uri> [key=value...]",
    options: [SERVER, CONNECTION, HOST],
    examples: [
      "read note://welcome -- mcp-workbench-demo",
      "read 'note://notes/{id}' id=1 --url http://127.0.0.1:3000/mcp",
    ],
    load: async () => (await import("./commands/invoke.js")).readCommand,
  },
  {
    name: "prompt",
    group: "explore",
    arguments: "<name> [key=value...]",
    options: [WITH_ARGUMENTS, SERVER, CONNECTION, HOST],
    examples: ["prompt greet name=World style=formal -- mcp-workbench-demo"],
    load: async () => (await import("./commands/invoke.js")).promptCommand,
  },
  {
    name: "run",
    group: "test",
    arguments: "[paths...]",
    options: [
      own(
        ["--tags <tags>", "tags", commaList()],
        ["--ids <ids>", "ids", commaList()],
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
    load: async () => (await import("./commands/run.js")).runCommand,
  },
  {
    name: "generate",
    group: "test",
    options: [
      own(
        ["-o, --output <file>", "output"],
        ["--stdout", "stdout"],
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
    examples: ["generate -o suite.yaml -- node server.js"],
    load: async () => (await import("./commands/generate.js")).generateCommand,
  },
  {
    name: "init",
    group: "test",
    arguments: "[file]",
    options: [own(["-o, --output <file>", "output"], ["--overwrite", "overwrite"]), SERVER],
    examples: ["init", "init suite.yaml -- node server.js"],
    load: async () => (await import("./commands/generate.js")).initCommand,
  },
  {
    name: "validate",
    group: "test",
    arguments: "[paths...]",
    options: [own(["--schema", "schema"], PLUGIN)],
    examples: ["validate tests", "validate --schema > suite.schema.json"],
    load: async () => (await import("./commands/validate.js")).validateCommand,
  },
  {
    name: "conformance",
    group: "check",
    options: [
      own(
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
    examples: ["conformance -- node server.js", "conformance --url http://127.0.0.1:3000/mcp --allow-tools 'get_*'"],
    load: async () => (await import("./commands/conformance.js")).conformanceCommand,
  },
  {
    name: "merge",
    group: "test",
    arguments: "<reports...>",
    options: [own(["--min-coverage <percent>", "minCoverage", percent]), REPORTS],
    examples: ["merge shard-*.json --junit report.xml"],
    load: async () => (await import("./commands/merge.js")).mergeCommand,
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
    load: async () => (await import("./commands/lint.js")).lintCommand,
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
    load: async () => (await import("./commands/fuzz.js")).fuzzCommand,
  },
  {
    name: "snapshot",
    group: "contract",
    options: [own(["-o, --output <file>", "output"]), SERVER, CONNECTION],
    examples: ["snapshot --output contract.json -- node server.js"],
    load: async () => (await import("./commands/snapshot.js")).snapshotCommand,
  },
  {
    name: "diff",
    group: "contract",
    arguments: "<old> [new]",
    options: [
      own(["--base <revision>", "base"], ["--fail-on <level>", "failOn", choice([...LEVELS, "never"])]),
      REPORTS,
      SERVER,
      CONNECTION,
    ],
    examples: ["diff old.json new.json", "diff contract.json -- node server.js", "diff contract.json --base main"],
    load: async () => (await import("./commands/diff.js")).diffCommand,
  },
  {
    name: "demo",
    group: "other",
    options: [own(["--output-dir <folder>", "outputDir"])],
    examples: ["demo --output-dir tour"],
    load: async () => (await import("./commands/demo.js")).demoCommand,
  },
  {
    name: "plugins",
    group: "other",
    arguments: "[list]",
    options: [own(PLUGIN)],
    examples: ["plugins list --plugin ./my-plugin.mjs"],
    load: async () => (await import("./commands/plugins.js")).pluginsCommand,
  },
];
